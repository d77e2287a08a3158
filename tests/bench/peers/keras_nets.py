"""The paper's two networks in Keras, at the sizes of nntrain's defaults.

    keras_nets.py prepare CORPUS TWEETS VECTORS DIR    two umustats streams and a .vec[.gz]
    keras_nets.py train cnn|bilstm DIR [--epochs N]
    keras_nets.py predict cnn|bilstm DIR

prepare turns the texts into padded ids, which is not timed. The others print the seconds that
fit() or predict() took. Like nntrain, train keeps a tenth of the rows out of its batches; it
also holds only the training words, which makes its dense Adam step as cheap as it can be.
"""

import argparse
import gzip
import time
from pathlib import Path
from typing import Any

import numpy as np

LENGTH, FILTERS, WINDOW, UNITS, NARROW, HIDDEN = 50, 128, 5, 64, 10, 32
BATCH, PREDICTION_BATCH, HELD_OUT = 32, 256, 0.1
UNKNOWN = 1  # 0 is padding


def read_stream(path: Path, vocabulary: dict[str, int], grow: bool) -> dict[str, Any]:
    ids, features, labels = [], [], []
    with path.open(encoding="utf-8", newline="\n") as stream:
        names = next(stream).rstrip("\n").split("\t")
        numeric = [i for i, name in enumerate(names) if name.startswith("lf.")]
        word_column = names.index("tok.word")
        for line in stream:
            cells = line.rstrip("\n").split("\t")
            words = cells[word_column].split()[:LENGTH]
            if grow:
                labels.append(cells[names.index("label")] == "1")
                for word in words:
                    vocabulary.setdefault(word, len(vocabulary) + 2)
            ids.append([vocabulary.get(w, UNKNOWN) for w in words] + [0] * (LENGTH - len(words)))
            features.append(np.array([cells[i] for i in numeric], dtype="float32"))
    return {
        "ids": np.array(ids, dtype="int32"),
        "features": np.sqrt(np.abs(np.stack(features))),
        "labels": np.array(labels, dtype="float32"),
    }


def read_table(path: Path, vocabulary: dict[str, int]) -> np.ndarray:
    with gzip.open(path, "rb") if path.suffix == ".gz" else path.open("rb") as lines:
        width = int(next(lines).split()[1])
        table = np.zeros((len(vocabulary) + 2, width), dtype="float32")
        for line in lines:
            word, values = line.split(b" ", 1)
            if row := vocabulary.get(word.decode(errors="replace")):
                table[row] = np.array(values.split(), dtype="float32")
    return 0.25 * table / np.sqrt((table**2).mean(axis=1, keepdims=True)).clip(1e-9)


def prepare(corpus: Path, tweets: Path, vectors: Path, folder: Path) -> None:
    vocabulary: dict[str, int] = {}
    training = read_stream(corpus, vocabulary, grow=True)
    unlabelled = read_stream(tweets, vocabulary, grow=False)
    scale = training["features"].max(axis=0).clip(1)
    for name, rows in ("corpus", training), ("tweets", unlabelled):
        rows["features"] /= scale
        np.savez(folder / name, **rows)
    np.save(folder / "table", read_table(vectors, vocabulary))


def train(arch: str, folder: Path, epochs: int) -> float:
    import keras
    from keras import layers

    rows, table = np.load(folder / "corpus.npz"), np.load(folder / "table.npy")
    keras.utils.set_random_seed(1)
    words, features = keras.Input((LENGTH,), dtype="int32"), keras.Input(rows["features"].shape[1:])
    text = layers.Embedding(*table.shape, mask_zero=arch == "bilstm", weights=[table])(words)
    if arch == "bilstm":
        text = layers.Bidirectional(layers.LSTM(UNITS, dropout=0.2, recurrent_dropout=0.2))(text)
        text = layers.Dense(NARROW, activation="softmax")(text)
    else:
        text = layers.Conv1D(FILTERS, WINDOW, activation="relu")(text)
        text = layers.Dense(NARROW)(layers.Dense(NARROW)(layers.GlobalMaxPool1D()(text)))
    joined = layers.Concatenate()([layers.Dense(NARROW)(features), text])
    for _ in range(2):
        joined = layers.Dense(HIDDEN, activation="relu")(joined)
    model = keras.Model([words, features], layers.Dense(1, activation="sigmoid")(joined))
    model.compile(optimizer="adam", loss="binary_crossentropy")

    kept = round(len(rows["labels"]) * (1 - HELD_OUT))
    inputs, labels = [rows["ids"][:kept], rows["features"][:kept]], rows["labels"][:kept]
    started = time.perf_counter()
    model.fit(inputs, labels, batch_size=BATCH, epochs=epochs, verbose=0)
    seconds = time.perf_counter() - started
    model.save(folder / f"{arch}.keras")
    return seconds


def predict(arch: str, folder: Path) -> float:
    import keras

    model = keras.saving.load_model(folder / f"{arch}.keras", compile=False)
    rows = np.load(folder / "tweets.npz")
    inputs = [rows["ids"], rows["features"]]
    started = time.perf_counter()
    model.predict(inputs, batch_size=PREDICTION_BATCH, verbose=0)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description="The paper's two networks in Keras.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("prepare").add_argument("paths", nargs=4, type=Path)
    for name in "train", "predict":
        command = commands.add_parser(name)
        command.add_argument("arch", choices=["cnn", "bilstm"])
        command.add_argument("folder", type=Path)
    commands.choices["train"].add_argument("--epochs", type=int, default=10)
    args = parser.parse_args()
    if args.command == "prepare":
        prepare(*args.paths)
    elif args.command == "train":
        print(f"seconds\t{train(args.arch, args.folder, args.epochs):.3f}")
    else:
        print(f"seconds\t{predict(args.arch, args.folder):.3f}")


if __name__ == "__main__":
    main()
