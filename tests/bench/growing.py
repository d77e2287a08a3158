"""Makes many posts of a few. Repeating them would let every cache hit, so a new post joins the
halves of two, and some of its words give way to ones not seen before."""

import random
from collections.abc import Iterator
from pathlib import Path

DICTIONARY = Path("/usr/share/hunspell/es_ES.dic")
COINED_SHARE = 0.02  # of words: the names, slang and typos that never stop coming
RARE_SHARE = 0.12  # of words, from the dictionary, where the posts have no long tail of their own
LONG_TAIL = 50_000  # distinct words
# Halves recur: unless some labels are drawn at random, the classes separate as no real ones do.
RELABELLED_SHARE = 0.25

Post = tuple[str, str]  # label, text


def grow(posts: list[Post], count: int) -> Iterator[Post]:
    """The posts themselves come first."""
    yield from posts[:count]
    chance = random.Random(1)
    alike: dict[str, list[list[str]]] = {}
    for label, text in posts:
        alike.setdefault(label, []).append(text.split())
    known = sorted({word for texts in alike.values() for words in texts for word in words})
    plain = [word for word in known if word.isalpha()]
    rare = [line.split("/")[0] for line in DICTIONARY.read_text().splitlines()[1:]]
    chance.shuffle(rare)
    changed_share = COINED_SHARE + (RARE_SHARE if len(known) < LONG_TAIL else 0)

    def vary(word: str) -> str:
        draw = chance.random()
        if draw >= changed_share:
            return word
        if draw < COINED_SHARE:
            return chance.choice(plain)[:4] + chance.choice(plain)[-4:]
        return rare[int(len(rare) * chance.random() ** 3)]

    for _ in range(count - len(posts)):
        label = chance.choice(posts)[0]
        first, second = chance.choices(alike[label], k=2)
        words = first[: (len(first) + 1) // 2] + second[len(second) // 2 :]
        if label and chance.random() < RELABELLED_SHARE:
            label = chance.choice(posts)[0]
        yield label, " ".join(map(vary, words))
