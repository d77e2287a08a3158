"""Makes two tiny random checkpoints, and what `tokenizers` and `transformers` compute with them.

Run it in this folder, with torch, transformers, sentencepiece and protobuf installed. Beside the
published files, each checkpoint gets:

    ids.txt                  the token ids of each line of texts.txt
    reference.safetensors    for those lines as one batch: `pooled`, the mean last state of each;
                             `upstream`, an arbitrary gradient of `pooled`; and under each weight's
                             name, the gradient that follows
"""

import tempfile
from collections import Counter
from pathlib import Path

import sentencepiece
import torch
from safetensors.torch import save_file
from sentencepiece import sentencepiece_model_pb2
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedModel, XLMRobertaConfig, XLMRobertaModel

MAX_TOKENS = 64
TEXTS = Path("texts.txt").read_text(encoding="utf-8").rstrip("\n").split("\n")
LETTERS = "abcdefghijlmnopqrstuvyzáéíóúñüCFILQ¡!¿?.,@#$12/東京"
SHAPE = {
    "hidden_size": 24,
    "num_attention_heads": 3,
    "num_hidden_layers": 2,
    "intermediate_size": 40,
}
REPLACEMENTS = {
    "\ufb01": "fi",
    "\u2026": "...",
    "\u00bd": "1/2",
    "\uff34": "T",
    "\uff25": "E",
    "\u00a0": " ",
    "\u200b": " ",
    "\x01": "",
    "o\u0301": "ó",
    "e\u0301": "é",
    "n\u0303": "ñ",
}


def common_fragments(mark: str) -> list[str]:
    words = [mark + word for text in TEXTS[:5] for word in text.lower().split()]
    counts = Counter(
        word[i : i + n] for word in words for n in (2, 3, 4) for i in range(len(word) - n + 1)
    )
    return [fragment for fragment, _ in counts.most_common(120)]


def finish(tokenizer: Tokenizer, specials: list[str], first: str, last: str) -> Tokenizer:
    tokenizer.add_special_tokens(specials)
    ends = [(token, tokenizer.token_to_id(token)) for token in (first, last)]
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{first} $A {last}", special_tokens=ends
    )
    return tokenizer


def wordpiece() -> Tokenizer:
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    fragments = [*LETTERS, "ja", *common_fragments("")]
    pieces = dict.fromkeys([*specials, *fragments, *("##" + fragment for fragment in fragments)])
    tokenizer = Tokenizer(
        models.WordPiece({piece: i for i, piece in enumerate(pieces)}, unk_token="[UNK]")
    )
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return finish(tokenizer, specials, "[CLS]", "[SEP]")


def character_map() -> bytes:
    def spell(text: str) -> str:
        return " ".join(f"{ord(character):X}" for character in text)

    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as rules:
        rules.writelines(f"{spell(old)}\t{spell(new)}\n" for old, new in REPLACEMENTS.items())
        rules.flush()
        compiled = sentencepiece.SentencePieceNormalizer(
            rule_tsv=rules.name
        ).serialized_model_proto()
    return sentencepiece_model_pb2.ModelProto.FromString(
        compiled
    ).normalizer_spec.precompiled_charsmap


def unigram() -> Tokenizer:
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces = dict.fromkeys(["▁", *LETTERS, *common_fragments("▁")])
    # Scores in halves make ties, which must be broken the same way.
    scored = [(piece, -torch.randint(4, 20, ()).item() / 2) for piece in pieces]
    tokenizer = Tokenizer(models.Unigram([(token, 0.0) for token in specials] + scored, unk_id=3))
    tokenizer.normalizer = normalizers.Precompiled(character_map())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    return finish(tokenizer, specials, "<s>", "</s>")


def write_checkpoint(folder: Path, tokenizer: Tokenizer, model: PreTrainedModel) -> None:
    for name, weight in model.named_parameters():
        torch.nn.init.normal_(weight, 1.0 if name.endswith("LayerNorm.weight") else 0.0, 0.25)
    model.config.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    # The two differ as the published ones do: in prefix, and in the old names of a norm's weights.
    def published(name: str) -> str:
        if model.config.model_type == "bert":
            name = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        return f"{model.base_model_prefix}.{name}"

    save_file(
        {published(name): weight for name, weight in model.state_dict().items()},
        folder / "model.safetensors",
    )


def write_reference(folder: Path, tokenizer: Tokenizer, model: PreTrainedModel) -> None:
    tokenizer.enable_truncation(MAX_TOKENS)
    rows = [tokenizer.encode(text).ids for text in TEXTS]
    (folder / "ids.txt").write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    model.eval().double()
    pooled = torch.stack([model(torch.tensor([row])).last_hidden_state[0].mean(0) for row in rows])
    upstream = torch.randn_like(pooled)
    pooled.backward(upstream)
    tensors = {
        name: weight.grad
        for name, weight in model.named_parameters()
        if "word_embeddings" not in name
    }
    tensors |= {"pooled": pooled.detach(), "upstream": upstream}
    save_file(
        {name: tensor.float() for name, tensor in tensors.items()}, folder / "reference.safetensors"
    )


def main() -> None:
    torch.manual_seed(1)
    for folder, tokenizer, config, architecture, positions in (
        (Path("tiny-bert"), wordpiece(), BertConfig, BertModel, MAX_TOKENS),
        (Path("tiny-xlmr"), unigram(), XLMRobertaConfig, XLMRobertaModel, MAX_TOKENS + 2),
    ):
        settings = config(
            vocab_size=tokenizer.get_vocab_size(), max_position_embeddings=positions, **SHAPE
        )
        model = architecture(settings, add_pooling_layer=False)
        write_checkpoint(folder, tokenizer, model)
        write_reference(folder, tokenizer, model)
        if isinstance(tokenizer.model, models.WordPiece):
            tokenizer.model.save(str(folder))


if __name__ == "__main__":
    main()
