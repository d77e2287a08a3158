"""Makes tiny tokenisers in the forms that the two tiny checkpoints lack, with the ids that
`tokenizers` 0.22 gives each line of texts.txt for those of pairs. Run it in this folder."""

from pathlib import Path

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

MAX_TOKENS = 64
TEXTS = Path("texts.txt").read_text(encoding="utf-8").rstrip("\n").split("\n")
SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def trained(tokenizer: Tokenizer, alphabet: list[str]) -> Tokenizer:
    trainer = trainers.BpeTrainer(
        vocab_size=len(alphabet) + 200,
        special_tokens=SPECIALS,
        initial_alphabet=alphabet,
        show_progress=False,
    )
    tokenizer.train_from_iterator(TEXTS[:8], trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer


def byte_pairs() -> Tokenizer:
    """As RoBERTa and the BNE models have."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return trained(tokenizer, pre_tokenizers.ByteLevel.alphabet())


def character_pairs() -> Tokenizer:
    """As RoBERTuito has."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFKC(), normalizers.BertNormalizer(strip_accents=False, lowercase=True)]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return trained(tokenizer, [])


def squeezing_unigram() -> Tokenizer:
    """XLM-RoBERTa's, as transformers 4.57 converts it."""
    tokenizer = Tokenizer.from_file("tiny-xlmr/tokenizer.json")
    tokenizer.normalizer = normalizers.Sequence(
        [
            tokenizer.normalizer,
            normalizers.Strip(left=False, right=True),
            normalizers.Replace(Regex(" {2,}"), "▁"),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer


def main() -> None:
    squeezing_unigram().save("tokenizer-forms/squeezing_unigram.json", pretty=False)
    for make in (byte_pairs, character_pairs):
        tokenizer, path = make(), Path("tokenizer-forms", make.__name__)
        tokenizer.save(f"{path}.json", pretty=False)
        tokenizer.enable_truncation(MAX_TOKENS)
        rows = [" ".join(map(str, tokenizer.encode(text).ids)) + "\n" for text in TEXTS]
        path.with_suffix(".txt").write_text("".join(rows))


if __name__ == "__main__":
    main()
