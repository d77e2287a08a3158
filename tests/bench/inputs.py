"""What the jobs read, made when first asked for.

Texts, and the peers' environments and models, are cached from run to run. Whatever our own
programs make is made afresh, since they are what changes.
"""

import csv
import gzip
import hashlib
import itertools
import json
import os
import random
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from growing import Post, grow
from measure import Command, Failed, Pipeline

SMALLEST_CORPUS = 5000  # a smaller one is grown to the size of the paper's
PAPER_CORPUS = 7332
FEWEST_ROWS = 100
TWEETS_A_COMMENT = 30
PYTHON_PEERS = {
    "sklearn": ["scikit-learn"],
    "keras": ["tensorflow"],
    "torch": ["torch", "transformers", "scikit-learn"],
}


def say(news: str) -> None:
    print(f"bench: {news}", file=sys.stderr, flush=True)


def write_lines(path: Path, lines: Iterable[str], encoding: str = "utf-8") -> None:
    with path.open("w", encoding=encoding) as file:
        file.writelines(line + "\n" for line in lines)


def read_lines(path: Path, count: int | None = None) -> list[str]:
    with path.open(encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\n") for line in itertools.islice(file, count)]


def made(path: Path, make: Callable[[Path], object]) -> Path:
    """Makes path if it is missing, under another name until it is whole."""
    if not path.exists():
        say(f"making {path.name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name("partial-" + path.name)
        make(partial)
        partial.rename(path)
    return path


def tokenised(text: str) -> str:
    """fastText splits on white space alone, and is given this work for free."""
    return " ".join(re.findall(r"[@#]?\w+|\S", text.lower()))


@dataclass
class Inputs:
    corpus_source: Path
    tweets_source: Path
    vectors_source: Path | None
    cache_root: Path
    scratch: Path
    scale: float

    def __post_init__(self) -> None:
        digest = hashlib.sha256(str(self.scale).encode())
        for path in filter(None, [self.corpus_source, self.tweets_source, self.vectors_source]):
            with path.open("rb") as file:
                digest.update(file.read(1 << 26) + str(path.stat().st_size).encode())
        self.cache = self.cache_root / digest.hexdigest()[:12]

    def rows(self, count: int) -> int:
        return max(FEWEST_ROWS, round(count * self.scale))

    def cached(self, name: str, make: Callable[[Path], object]) -> Path:
        return made(self.cache / name, make)

    def output(self, name: str, source: Path, *commands: Command) -> Path:
        return made(
            self.scratch / name, lambda path: Pipeline(*commands, source=source, sink=path).run()
        )

    def python(self, peer: str) -> Path:
        if named := os.environ.get(f"PYTHON_{peer.upper()}"):
            return Path(named)

        def install(path: Path) -> None:
            Pipeline([sys.executable, "-m", "venv", path]).run()
            Pipeline([path / "bin/python", "-m", "pip", "install", *PYTHON_PEERS[peer]]).run()

        return made(self.cache_root / f"venv-{peer}", install) / "bin/python"

    def posts(self, source: Path) -> list[Post]:
        """Any form that normalize reads; each text becomes one line, without escapes."""
        header, *rows = read_lines(self.output(f"read-{source.name}", source, ["normalize"]))
        names = header.split("\t")
        cells = (dict(zip(names, row.split("\t"), strict=True)) for row in rows)
        texts = ((row.get("label", ""), re.sub(r"\\.", " ", row["raw"]).split()) for row in cells)
        return [(label, " ".join(words)) for label, words in texts if words]

    def corpus(self, count: int | None = None) -> Path:
        def write(path: Path) -> None:
            posts = [post for post in self.posts(self.corpus_source) if post[0]]
            if not posts:
                raise Failed(f"{self.corpus_source} has no labels; give it as TWEETS")
            random.Random(1).shuffle(posts)
            size = count or self.rows(len(posts) if len(posts) >= SMALLEST_CORPUS else PAPER_CORPUS)
            rows = (f"{i}\t{label}\t{text}" for i, (label, text) in enumerate(grow(posts, size), 1))
            write_lines(path, itertools.chain(["id\tlabel\ttext"], rows))

        return self.cached(f"corpus-{count or 'whole'}.tsv", write)

    def tweets(self, count: int) -> Path:
        def write(path: Path) -> None:
            posts = [("", text) for _, text in self.posts(self.tweets_source)]
            write_lines(path, (text for _, text in grow(posts, count)))

        return self.cached(f"tweets-{count}.txt", write)

    def tweets_as(self, form: str, count: int) -> Path:
        def write(path: Path) -> None:
            tweets = read_lines(self.tweets(count))
            if form == "txt.gz":
                path.write_bytes(gzip.compress(self.tweets(count).read_bytes(), 6))
            elif form == "jsonl":
                records = ({"id": i, "full_text": text} for i, text in enumerate(tweets))
                write_lines(path, map(json.dumps, records))
            elif form == "utf-16":
                write_lines(path, tweets, "utf-16")
            elif form == "tokens":
                write_lines(path, map(tokenised, tweets))
            elif form == "comments":
                starts = range(0, len(tweets), TWEETS_A_COMMENT)
                write_lines(path, (" ".join(tweets[i : i + TWEETS_A_COMMENT]) for i in starts))
            else:
                with path.open("w", encoding="utf-8", newline="") as file:
                    rows = csv.writer(file, {"csv": "excel", "tsv": "excel-tab"}[form])
                    rows.writerows([("id", "text"), *enumerate(tweets)])

        return self.cached(f"tweets-{count}.{form}", write)

    def features(self, texts: Path) -> Path:
        return self.output(f"features-{texts.name}", texts, ["normalize"], ["umustats"])

    def svm(self) -> Path:
        features = self.features(self.corpus())
        return made(
            self.scratch / "svm", lambda path: Pipeline(["svmtrain", path], source=features).run()
        )

    def fasttext(self, name: str, text: Callable[[], Path], settings: str) -> Path:
        def train(folder: Path) -> None:
            mode, *options = settings.split()
            folder.mkdir(exist_ok=True)
            files: Command = ["-input", text(), "-output", folder / "model"]
            Pipeline(["fasttext", mode, *files, "-thread", 2, *options]).run()

        return self.cached(f"fasttext-{name}", train) / "model.bin"

    def fasttext_classifier(self, name: str, options: str) -> Path:
        def write(path: Path) -> None:
            rows = (row.split("\t") for row in read_lines(self.corpus())[1:])
            write_lines(path, (f"__label__{label} {tokenised(text)}" for _, label, text in rows))

        return self.fasttext(name, lambda: self.cached("corpus.ft", write), f"supervised {options}")

    def fasttext_vectors(self, name: str, options: str) -> Path:
        """One epoch: what the vectors mean does not matter here, only their shape."""
        count = self.rows(250_000)
        return self.fasttext(
            name, lambda: self.tweets_as("tokens", count), f"cbow -epoch 1 {options}"
        )

    def vectors(self) -> Path:
        return self.vectors_source or self.fasttext_vectors("300", "-dim 300 -maxn 0").with_suffix(
            ".vec"
        )

    def compiled_vectors(self) -> Path:
        return made(
            self.scratch / "vectors",
            lambda path: Pipeline(["embed", "--compile", self.vectors(), path]).run(),
        )

    def huge_vectors(self, count: int) -> Path:
        """The shape of cc.es.300.vec, with the tweets' words spread among invented ones."""

        def write(path: Path) -> None:
            chance = random.Random(1)
            rows = [
                " ".join(f"{chance.gauss(0, 0.05):.4f}" for _ in range(300)) for _ in range(999)
            ]
            real = set(self.tweets_as("tokens", self.rows(100_000)).read_text().split())
            words = [*sorted(real), *(f"palabra{i}" for i in range(count))][:count]
            chance.shuffle(words)
            lines = (f"{word} {chance.choice(rows)} " for word in words)
            write_lines(path, itertools.chain([f"{count} 300"], lines))

        return self.cached(f"huge-{count}.vec", write)
