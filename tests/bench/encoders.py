"""Races nnpredict against ONNX Runtime and OpenVINO on the same encoders, and prints Markdown.

    pip install numpy onnx onnxruntime openvino safetensors tokenizers
    pip uninstall openvino-telemetry
    python3 tests/bench/encoders.py CORPUS CHECKPOINT...

CORPUS has labels. Loading is left out on both sides. The peers get ready ids, in batches sorted by
length, and the better of two batch sizes; our time includes reading and writing the stream. On a
busy machine, use --cpu-time, which runs each side on one thread."""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from encoder_peers import Encode, Weights, onnx_runtime_int8, openvino_default
from tokenizers import Tokenizer

BATCH_SIZES = (8, 32)
MAX_TOKENS = 128
Batch = tuple[np.ndarray, np.ndarray]


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def batches_of(rows: list[np.ndarray], size: int) -> list[Batch]:
    batches = []
    for start in range(0, len(rows), size):
        some = rows[start : start + size]
        ids, mask = np.zeros((2, len(some), len(some[-1])), np.int32)
        for i, row in enumerate(some):
            ids[i, : len(row)], mask[i, : len(row)] = row, 1
        batches.append((ids, mask))
    return batches


class Race:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.threads = 1 if options.cpu_time else options.threads
        lines = self.run("normalize", options.corpus, text="").splitlines(keepends=True)
        self.header, self.rows = lines[0], lines[1 : options.posts + 1]
        raw = self.header.rstrip("\n").split("\t").index("raw")
        self.texts = [row.rstrip("\n").split("\t")[raw].lower() for row in self.rows]

    def run(self, program: str, *arguments: object, text: str) -> str:
        command = [str(self.options.bin / program), *map(str, arguments)]
        return subprocess.check_output(command, input=text, encoding="utf-8")

    def seconds(self, work: Callable[[], object]) -> float:
        clock = cpu_seconds if self.options.cpu_time else time.perf_counter
        times = []
        for _ in range(self.options.runs):
            start = clock()
            work()
            times.append(clock() - start)
        return min(times)

    def ours(self, checkpoint: Path) -> float:
        """One step of training is enough: speed does not depend on the weights."""
        with tempfile.TemporaryDirectory() as folder:
            model, stream = Path(folder, "model"), self.header + "".join(self.rows)
            settings = "--arch bert --max-steps 1 --storage int8 --checkpoint".split()
            self.run("nntrain", *settings, checkpoint, model, text=stream)

            def predict(text: str) -> float:
                threads = self.threads
                return self.seconds(
                    lambda: self.run("nnpredict", "--threads", threads, model, text=text)
                )

            return predict(stream) - predict(self.header)

    def ready(self, posts: Path) -> float:
        """Posts a second through both ready models, their opening included."""
        text = posts.read_text()
        seconds = self.seconds(lambda: self.run("bronca", "--threads", self.threads, text=text))
        return text.count("\n") / seconds

    def peer(self, encode: Encode, batches: list[Batch]) -> float:
        encode(*batches[-1])
        return self.seconds(lambda: [encode(*batch) for batch in batches])

    def peers(self, checkpoint: Path) -> list[float]:
        tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
        rows = [np.array(tokenizer.encode(text).ids[:MAX_TOKENS]) for text in self.texts]
        used = np.unique(np.concatenate(rows))
        rows = sorted((np.searchsorted(used, row) for row in rows), key=len)
        weights = Weights(checkpoint, used)
        runtimes = [make(weights, self.threads) for make in (onnx_runtime_int8, openvino_default)]
        ids, mask = batches_of(rows, 8)[len(rows) // 16]
        states = [encode(ids, mask)[mask == 1].ravel() for encode in runtimes]
        if np.corrcoef(*states)[0, 1] < 0.9:
            raise SystemExit(f"{checkpoint}: the peers do not compute the same network")
        return [
            min(self.peer(encode, batches_of(rows, size)) for size in BATCH_SIZES)
            for encode in runtimes
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("checkpoints", type=Path, nargs="+")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "bin")
    parser.add_argument("--posts", type=int, default=512)
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--cpu-time", action="store_true")
    parser.add_argument("--ready", type=Path, help="ordinary posts, on which to time bronca too")
    race = Race(parser.parse_args())
    unit = "a CPU second" if race.options.cpu_time else f"a second, {race.threads} threads"
    print(f"| Posts {unit} | `nnpredict` | ONNX Runtime, int8 | OpenVINO | Ratio to the faster |")
    print("|---|---|---|---|---|")
    for checkpoint in race.options.checkpoints:
        rates = [len(race.rows) / time for time in (race.ours(checkpoint), *race.peers(checkpoint))]
        cells = " | ".join(f"{rate:.0f}" for rate in rates)
        print(f"| `{checkpoint.name}` | {cells} | {rates[0] / max(rates[1:]):.2f}x |", flush=True)
    if race.options.ready:
        rate = race.ready(race.options.ready)
        print(f"\n`bronca`: {rate:.0f}, or {rate / max(rates[1:]):.0f}x the last faster peer")


if __name__ == "__main__":
    main()
