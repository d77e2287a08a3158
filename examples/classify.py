#!/usr/bin/env python3
"""Classifies the posts on standard input, one a line, through libbronca.

usage: classify.py [--fast | MODEL] <posts.txt

Prints each post's prediction, its probability and the post. BRONCA_LIBRARY names the library's
file if the system's loader cannot find it.
"""

import ctypes
import os
import sys
from ctypes import POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_size_t, c_void_p


class Error(Structure):
    _fields_ = [("message", c_char * 1024)]


class Options(Structure):
    _fields_ = [("model", c_char_p), ("lexicons", c_char_p), ("rules", c_char_p), ("fast", c_bool)]


class Answer(Structure):
    _fields_ = [
        ("prediction", c_size_t),
        ("probability", c_double),
        ("score", c_double),
        ("probabilities", POINTER(c_double)),
        ("reasons", c_void_p),
        ("nreasons", c_size_t),
    ]


class Result(Structure):
    _fields_ = [
        ("answers", POINTER(Answer)),
        ("note", c_char_p),
        ("severity", c_double),
        ("spans", c_void_p),
        ("nspans", c_size_t),
    ]


def load_library() -> ctypes.CDLL:
    library = ctypes.CDLL(os.environ.get("BRONCA_LIBRARY") or "libbronca.so.1")
    signatures: dict[str, list[type | None]] = {
        "open": [c_void_p, POINTER(Options), POINTER(Error)],
        "close": [None, c_void_p],
        "class_name": [c_char_p, c_void_p, c_size_t, c_size_t],
        "context_open": [c_void_p, c_void_p, ctypes.c_uint],
        "context_close": [None, c_void_p],
        "classify": [c_bool, c_void_p, c_void_p, c_void_p, c_size_t, POINTER(Error)],
        "result": [POINTER(Result), c_void_p, c_size_t],
    }
    for name, (returned, *arguments) in signatures.items():
        function = getattr(library, f"bronca_{name}")
        function.restype, function.argtypes = returned, arguments
    return library


class Classifier:
    """A model with one context. Threads should share the model, and each open a context."""

    def __init__(self, model: str | None = None, fast: bool = False) -> None:
        self.library = load_library()
        error = Error()
        options = Options(model=os.fsencode(model) if model else None, fast=fast)
        self.model = self.library.bronca_open(options, error)
        if not self.model:
            raise ValueError(error.message.decode())
        self.context = self.library.bronca_context_open(self.model, 0)

    def classify(self, posts: list[bytes]) -> list[tuple[str, float]]:
        """The first head's prediction and probability for each post, given in UTF-8."""
        error = Error()
        texts = (c_char_p * len(posts))(*posts)
        lengths = (c_size_t * len(posts))(*map(len, posts))
        if not self.library.bronca_classify(self.context, texts, lengths, len(posts), error):
            raise ValueError(error.message.decode())
        results = (self.library.bronca_result(self.context, i) for i in range(len(posts)))
        answers = [result.contents.answers[0] for result in results]
        return [(self.name_of(answer.prediction), answer.probability) for answer in answers]

    def name_of(self, prediction: int) -> str:
        name = self.library.bronca_class_name(self.model, 0, prediction)
        return str(prediction) if name is None else name.decode()

    def close(self) -> None:
        self.library.bronca_context_close(self.context)
        self.library.bronca_close(self.model)


def main() -> None:
    choice = sys.argv[1] if len(sys.argv) > 1 else None
    classifier = Classifier(fast=True) if choice == "--fast" else Classifier(choice)
    for line in sys.stdin.buffer:
        post = line.rstrip(b"\r\n")
        [(prediction, probability)] = classifier.classify([post])
        print(prediction, f"{probability:.6f}", post.decode(), sep="\t", flush=True)
    classifier.close()


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as failure:
        sys.exit(f"classify.py: {failure}")
