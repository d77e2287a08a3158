"""How much F1 the default pipeline loses when the insults in the test tweets are disguised.

usage: disguise.py CORPUS.tsv    (columns id, label, text; bin/ must be on PATH)

Five folds. The words to disguise are those that umustats gives a rude role in the clean text.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable

Row = list[str]
VOWELS = "aeiouáéíóú"
RUDE_ROLES = ("insult", "swear")


def replace_vowels(word: str, by: Callable[[str], str]) -> str:
    return word[0] + "".join(by(c) if c.lower() in VOWELS else c for c in word[1:-1]) + word[-1]


DISGUISES: dict[str, Callable[[str], str]] = {
    "digits": lambda w: w.translate(str.maketrans("aeioAEIO", "43104310")),
    "masks": lambda w: replace_vowels(w, lambda _: "*"),
    "spaces": " ".join,
    "dots": ".".join,
    "dropped vowels": lambda w: replace_vowels(w, lambda _: ""),
    "lengthening": lambda w: re.sub(f"([{VOWELS}])", r"\1\1\1\1", w),
    "look-alikes": lambda w: w.translate(str.maketrans("aeopc", "аеорс")),
    "invisibles": "\u200b".join,
    "swapped letters": lambda w: w[:1] + w[2] + w[1] + w[3:],
    "a letter left out": lambda w: w[:2] + w[3:],
    "a space inside": lambda w: f"{w[:3]} {w[3:]}",
}


def pipe(command: str, rows: list[Row]) -> list[dict[str, str]]:
    table = "".join("\t".join(row) + "\n" for row in [["id", "label", "text"], *rows])
    done = subprocess.run(
        f"normalize | umustats | {command}",
        shell=True,
        input=table,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    lines = [line.split("\t") for line in done.stdout.split("\n")[:-1]]
    return [dict(zip(lines[0], cells, strict=True)) for cells in lines[1:]]


def disguised(row: Row, analysis: dict[str, str], disguise: Callable[[str], str]) -> Row:
    roles = zip(analysis["tok.raw"].split(" "), analysis["tok.role"].split(" "), strict=True)
    rude = {word for word, role in roles if role.startswith(RUDE_ROLES) and len(word) > 3}
    text = re.sub(r"(?<![@#\w])\w+", lambda m: disguise(m[0]) if m[0] in rude else m[0], row[2])
    return [row[0], row[1], text]


def f1(verdicts: list[dict[str, str]]) -> float:
    hits = sum(v["label"] == v["prediction"] == "1" for v in verdicts)
    return 2 * hits / sum((v["label"] == "1") + (v["prediction"] == "1") for v in verdicts)


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as corpus:
        rows = [line.rstrip("\n").split("\t") for line in corpus][1:]
    chance = random.Random(1)
    chance.shuffle(rows)
    kinds: dict[str, Callable[[str], str]] = {
        "none": str,
        **DISGUISES,
        "a mix": lambda w: chance.choice(list(DISGUISES.values()))(w),
    }
    verdicts: dict[str, list[dict[str, str]]] = {kind: [] for kind in kinds}
    with tempfile.TemporaryDirectory() as folder:
        for fold in range(5):
            test = rows[fold::5]
            pipe(f"svmtrain {folder}/model", [r for i, r in enumerate(rows) if i % 5 != fold])
            analyses = pipe("cat", test)
            for kind, disguise in kinds.items():
                changed = [disguised(r, a, disguise) for r, a in zip(test, analyses, strict=True)]
                verdicts[kind] += pipe(f"svmpredict {folder}/model", changed)
    print("| Disguise | F1-OFF | Change |\n|---|---|---|")
    for kind, found in verdicts.items():
        print(f"| {kind} | {f1(found):.3f} | {f1(found) - f1(verdicts['none']):+.3f} |")


if __name__ == "__main__":
    main()
