"""Fine-tunes an encoder in PyTorch, to compare accuracy and speed with `nntrain --arch bert`.

Both sides use lower-cased text, frozen word embeddings, the mean of the last layer's states,
clipped gradients and AdamW with a linear warm-up and decay. The rest is PyTorch's usual recipe:
a linear head, one rate and the checkpoint's dropout. Every fifth row of the corpus is the
test set. Results go to standard output as `metric<TAB>value` lines.
"""

import argparse
import random
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from sklearn.metrics import average_precision_score, f1_score
from tokenizers import Tokenizer
from transformers import AutoModel, get_linear_schedule_with_warmup

MAX_TOKENS = 128
BATCHES_SORTED_TOGETHER = 16
PREDICTION_BATCH = 64

Ids = list[int]


class Classifier(torch.nn.Module):
    def __init__(self, checkpoint: Path) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            checkpoint, add_pooling_layer=False, use_safetensors=True
        )
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.output = torch.nn.Linear(self.encoder.config.hidden_size, 1)

    def forward(self, rows: list[Ids]) -> torch.Tensor:
        width = max(map(len, rows))
        ids = torch.tensor(
            [row + [self.encoder.config.pad_token_id] * (width - len(row)) for row in rows]
        )
        mask = torch.arange(width) < torch.tensor([len(row) for row in rows])[:, None]
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.output(mean).squeeze(1).float()


def read_corpus(path: Path, checkpoint: Path) -> tuple[list[str], list[int], list[Ids]]:
    records = [
        line.split("\t", 2)
        for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")[1:]
    ]
    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    rows = [tokenizer.encode(text.lower()).ids for _, _, text in records]
    return [name for name, _, _ in records], [int(label) for _, label, _ in records], rows


def epoch_batches(
    train: list[int], rows: list[Ids], args: argparse.Namespace
) -> Iterator[list[int]]:
    order = random.sample(train, len(train))
    if args.group_by_length:
        span = args.batch * BATCHES_SORTED_TOGETHER
        for start in range(0, len(order), span):
            order[start : start + span] = sorted(
                order[start : start + span], key=lambda i: len(rows[i])
            )
    batches = [order[start : start + args.batch] for start in range(0, len(order), args.batch)]
    yield from random.sample(batches, len(batches))


def fine_tune(
    model: Classifier,
    train: list[int],
    rows: list[Ids],
    labels: list[int],
    args: argparse.Namespace,
) -> None:
    batches = [batch for _ in range(args.epochs) for batch in epoch_batches(train, rows, args)]
    trainable = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trainable, lr=args.learning_rate, weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
    model.train()
    for batch in batches:
        with torch.autocast("cpu", torch.bfloat16, enabled=args.bfloat16):
            logits = model([rows[i] for i in batch])
        truth = torch.tensor([float(labels[i]) for i in batch])
        torch.nn.functional.binary_cross_entropy_with_logits(logits, truth).backward()
        torch.nn.utils.clip_grad_norm_(trainable, 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()


@torch.inference_mode()
def predict(
    model: Classifier, test: list[int], rows: list[Ids], args: argparse.Namespace
) -> list[float]:
    model.eval()
    if args.bfloat16:
        model.bfloat16()
    order = sorted(test, key=lambda i: len(rows[i])) if args.group_by_length else test
    probability: dict[int, float] = {}
    for start in range(0, len(order), PREDICTION_BATCH):
        batch = order[start : start + PREDICTION_BATCH]
        probability.update(
            zip(batch, model([rows[i] for i in batch]).sigmoid().tolist(), strict=True)
        )
    return [probability[i] for i in test]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("corpus", type=Path, help="TSV with the columns id, label and text")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--train-rows", type=int, help="train on the first rows only")
    parser.add_argument("--batch", type=int, default=32)
    parser.add_argument("--learning-rate", type=float, default=5e-5)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--bfloat16", action="store_true")
    parser.add_argument(
        "--group-by-length", action="store_true", help="batch similar lengths, to pad less"
    )
    parser.add_argument(
        "--predictions", type=Path, help="write id, label and probability of the test rows"
    )
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    random.seed(1)
    torch.manual_seed(1)
    torch.set_num_threads(args.threads)
    names, labels, rows = read_corpus(args.corpus, args.checkpoint)
    train = [i for i in range(len(rows)) if i % 5 != 4][: args.train_rows]
    test = [i for i in range(len(rows)) if i % 5 == 4]
    model = Classifier(args.checkpoint)

    started = time.perf_counter()
    fine_tune(model, train, rows, labels, args)
    trained = time.perf_counter()
    probabilities = predict(model, test, rows, args)
    finished = time.perf_counter()

    truth = [labels[i] for i in test]
    print(f"training_seconds\t{trained - started:.2f}")
    print(f"prediction_seconds\t{finished - trained:.2f}")
    print(f"f1_off\t{f1_score(truth, [p >= 0.5 for p in probabilities]):.4f}")
    print(f"average_precision\t{average_precision_score(truth, probabilities):.4f}")
    if args.predictions:
        lines = [
            f"{names[i]}\t{labels[i]}\t{p:.6f}\n" for i, p in zip(test, probabilities, strict=True)
        ]
        args.predictions.write_text("id\tlabel\tprobability\n" + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
