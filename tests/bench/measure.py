"""Runs pipelines as a shell would, and accounts for each stage's time and memory."""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

Command = Sequence[str | Path | int | float]
NOWHERE = Path(os.devnull)


class Failed(Exception):
    """A job cannot give an honest figure."""


@dataclass
class Stage:
    name: str
    cpu_seconds: float
    megabytes: float


@dataclass
class Run:
    seconds: float
    stages: list[Stage]
    said: str  # on standard error
    count: int = 1  # of the runs whose median this is

    @property
    def megabytes(self) -> float:
        return sum(stage.megabytes for stage in self.stages)

    @property
    def cpu_seconds(self) -> float:
        return sum(stage.cpu_seconds for stage in self.stages)


def start(
    commands: Sequence[Command], source: IO[bytes] | int, sink: IO[bytes] | int, log: IO[bytes]
) -> list[subprocess.Popen[bytes]]:
    processes: list[subprocess.Popen[bytes]] = []
    for number, command in enumerate(commands, 1):
        pipe = processes[-1].stdout if processes else None
        output = sink if number == len(commands) else subprocess.PIPE
        words = [str(word) for word in command]
        processes.append(subprocess.Popen(words, stdin=pipe or source, stdout=output, stderr=log))
        if pipe:
            pipe.close()
    return processes


def wait_for_cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime


class Pipeline:
    def __init__(self, *commands: Command, source: Path = NOWHERE, sink: Path = NOWHERE) -> None:
        self.commands, self.source, self.sink = commands, source, sink

    def __str__(self) -> str:
        return " | ".join(shlex.join(map(str, command)) for command in self.commands)

    def run(self, weigh: bool = True) -> Run:
        """A child's peak memory starts at its parent's, so GNU time, which is tiny, stands between.

        That costs a millisecond a stage: time the shortest commands with `weigh` off.
        """
        with (
            tempfile.TemporaryDirectory() as folder,
            tempfile.TemporaryFile() as log,
            self.source.open("rb") as source,
            self.sink.open("wb") as sink,
        ):
            peaks = [Path(folder, str(number)) for number in range(len(self.commands))]
            commands = [
                ["time", "-f", "%M", "-o", peak, *command] if weigh else command
                for peak, command in zip(peaks, self.commands, strict=True)
            ]
            started = time.perf_counter()
            processes = start(commands, source, sink, log)
            cpu = [wait_for_cpu_seconds(process) for process in processes]
            seconds = time.perf_counter() - started
            log.seek(0)
            said = log.read().decode(errors="replace")
            if any(process.returncode for process in processes):
                raise Failed(f"{self}\n{said[-2000:]}")
            stages = [
                Stage(str(command[0]), used, int(peak.read_text()) * 1024 / 1e6 if weigh else 0)
                for command, used, peak in zip(self.commands, cpu, peaks, strict=True)
            ]
        return Run(seconds, stages, said)


@dataclass
class Stopwatch:
    runs: int
    budget: float  # seconds after which a command is not run again

    def medians(self, *pipelines: Pipeline, weigh: bool = True) -> list[Run]:
        """The pipelines take turns, so that a drift in the machine's speed touches all alike."""
        taken: list[list[Run]] = [[] for _ in pipelines]
        for _ in range(self.runs):
            for pipeline, runs in zip(pipelines, taken, strict=True):
                if not runs or sum(run.seconds for run in runs) < self.budget:
                    runs.append(pipeline.run(weigh))
        return [median_of(runs) for runs in taken]

    def median(self, pipeline: Pipeline, weigh: bool = True) -> Run:
        return self.medians(pipeline, weigh=weigh)[0]


def median_of(runs: list[Run]) -> Run:
    middle = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
    seconds = statistics.median(run.seconds for run in runs)
    return Run(seconds, middle.stages, middle.said, len(runs))


def answer_times(commands: Sequence[Command], lines: Sequence[bytes]) -> list[float]:
    """Seconds from writing each line into a running pipeline to reading its row."""
    times = []
    with tempfile.TemporaryFile() as log:
        processes = start(commands, subprocess.PIPE, subprocess.PIPE, log)
        source, sink = processes[0].stdin, processes[-1].stdout
        assert source and sink
        for number, line in enumerate(lines):
            started = time.perf_counter()
            source.write(line)
            source.flush()
            if number == 0:
                sink.readline()
            if not sink.readline():
                log.seek(0)
                raise Failed(log.read().decode(errors="replace"))
            times.append(time.perf_counter() - started)
        source.close()
        for process in processes:
            process.wait()
        sink.close()
    return times[1:]  # the first waited for the processes to start


def show_time(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def show_memory(megabytes: float) -> str:
    return f"{megabytes:,.0f} MB"
