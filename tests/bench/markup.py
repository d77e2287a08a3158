"""How many of the aggressive tweets that the ready model catches bare, it catches under markup.

usage: markup.py CORPUS.tsv    (columns id, label, text; bin/ must be on PATH)
"""

import html
import json
import re
import sys
import unicodedata
from collections.abc import Callable

from disguise import pipe


def each_word(form: str) -> Callable[[str], str]:
    return lambda text: re.sub(r"(?<!\S)[^\W\d_]{4,}(?!\S)", lambda m: form.format(m[0]), text)


def inside_words(fence: str) -> Callable[[str], str]:
    return lambda text: re.sub(r"(?<!\S)([^\W\d_]{3})([^\W\d_]{2,})", rf"\1{fence}\2{fence}", text)


def beyond_ascii(form: Callable[[int], str]) -> Callable[[str], str]:
    return lambda text: "".join(c if c.isascii() else form(ord(c)) for c in text)


def misread(text: str) -> str:
    return "".join(bytes([b]).decode("cp1252", "ignore") or chr(b) for b in text.encode())


MARKUPS: dict[str, Callable[[str], str]] = {
    "HTML paragraph and link": lambda t: f'<p><a href="https://t.co/x">{html.escape(t)}</a></p>',
    "HTML tags on words": each_word('<span class="a b">{}</span>'),
    "HTML line breaks": lambda t: html.escape(t).replace(" ", "<br>"),
    "HTML entities": lambda t: beyond_ascii(lambda c: f"&#{c};")(html.escape(t)),
    "Discord emote": lambda t: f"{t} <:risa:123456789012345678>",
    "Three Discord emotes": lambda t: "<a:ojo:123456789012345678> " * 3 + t,
    "Emote as a shortcode": lambda t: f"{t} :cara_feliz:",
    "Spoiler": lambda t: f"||{t}||",
    "Spoilers inside words": inside_words("||"),
    "Bold words": each_word("**{}**"),
    "Italic words": each_word("_{}_"),
    "Struck words": each_word("~~{}~~"),
    "Block quote": lambda t: f"> {t}",
    "Code block": lambda t: f"```{t}```",
    "Written-out line breaks": lambda t: t.replace(" ", "\\n"),
    "Python bytes": lambda t: repr(t.encode()),
    "JSON escapes": lambda t: json.dumps(t)[1:-1],
    "R escapes": beyond_ascii(lambda c: f"<U+{c:04X}>" if c < 0x10000 else f"<U+{c:08X}>"),
    "Mojibake, Latin-1": lambda t: t.encode().decode("latin-1"),
    "Mojibake, Windows": misread,
    "Decomposed accents": lambda t: unicodedata.normalize("NFD", t),
}


def caught(texts: list[str]) -> list[str]:
    verdicts = pipe("svmpredict", [[str(i), "1", text] for i, text in enumerate(texts)])
    return [text for text, row in zip(texts, verdicts, strict=True) if row["prediction"] == "1"]


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as corpus:
        rows = [line.rstrip("\n").split("\t") for line in corpus][1:]
    bare = caught([text for _, label, text in rows if label == "1"])
    print(f"| Markup | Still caught, of {len(bare)} |\n|---|---|")
    for kind, markup in MARKUPS.items():
        print(f"| {kind} | {len(caught([markup(text) for text in bare])) / len(bare):.1%} |")


if __name__ == "__main__":
    main()
