"""Times bronca beside its peers and prints Markdown. bench.mk lists the settings."""

import argparse
import os
import platform
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import races
import solo
import tasks
from inputs import Inputs, say
from measure import Failed, Stopwatch

Job = tuple[list[str], Callable[[], races.Rows]]  # a table's header, and what gives its rows


def list_jobs(inputs: Inputs, watch: Stopwatch, checkpoint: Path | None) -> dict[str, Job]:
    race, alone = races.Races(inputs, watch), solo.Solo(inputs, watch)
    return {
        "predict": (races.HEADER, race.predict),
        "embed": (races.HEADER, race.embed),
        "solver": (races.HEADER, race.solver),
        "train": (races.HEADER, race.train),
        "cnn-train": (races.HEADER, partial(race.train_network, "cnn")),
        "bilstm-train": (races.HEADER, partial(race.train_network, "bilstm")),
        "cnn-predict": (races.HEADER, partial(race.predict_network, "cnn")),
        "bilstm-predict": (races.HEADER, partial(race.predict_network, "bilstm")),
        "infogain": (races.HEADER, race.infogain),
        "latency": (solo.LATENCY_HEADER, alone.latency),
        "stages": (solo.STAGES_HEADER, alone.stages),
        "flat-memory": (solo.GROWTH_HEADER, alone.flat_memory),
        "growth": (solo.GROWTH_HEADER, alone.growth),
        "interfaces": (solo.INTERFACES_HEADER, alone.interfaces),
        "cross-validation": (solo.ONCE_HEADER, alone.cross_validation),
        "huge-vectors": (solo.ONCE_HEADER, alone.huge_vectors),
        **({"bert": ([], partial(race.bert, checkpoint))} if checkpoint else {}),
    }


def list_task_jobs(runner: tasks.Tasks) -> dict[str, Job]:
    jobs: dict[str, Job] = {
        name: (tasks.HEADER, partial(runner.race, name)) for name in tasks.TASKS
    }
    return jobs | {"heads": (tasks.HEADS_HEADER, runner.heads)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*")
    parser.add_argument("--bin", type=Path, default="bin")
    parser.add_argument("--corpus", type=Path, default="pipelines/sample.tsv")
    parser.add_argument("--tweets", type=Path)
    parser.add_argument("--vectors", type=Path)
    parser.add_argument("--checkpoint", type=Path)
    parser.add_argument("--tasks", type=Path)
    parser.add_argument("--cache", type=Path, default="build/bench")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--budget", type=float, default=60)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1.0)
    args = parser.parse_args()
    for path in filter(None, [args.corpus, args.tweets, args.vectors]):
        if not path.is_file():
            parser.error(f"{path} is not a file; check the path")
    if min(args.runs, args.cores, args.scale) <= 0:
        parser.error("the runs, the cores and the scale must be above 0")
    return args


def describe(inputs: Inputs, watch: Stopwatch) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    vectors = inputs.vectors_source.name if inputs.vectors_source else "trained on the tweets"
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}, load {os.getloadavg()[0]:.1f}. "
        f"Corpus: {inputs.corpus_source.name}; tweets: {inputs.tweets_source.name}; "
        f"vectors: {vectors}.\nTimes are medians of wall time over {watch.runs} runs, fewer once a "
        f"command has taken {watch.budget:g} s in all. Memory is the sum of the stages' peaks."
    )


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|", flush=True)


def run_jobs(jobs: dict[str, Job]) -> list[str]:
    """Returns the names of those that failed."""
    failed, last_header = [], None
    for name, (header, rows) in jobs.items():
        started = time.perf_counter()
        if header != last_header:
            print()
        if header and header != last_header:
            print_row(header)
            print_row(["---"] * len(header))
        last_header = header
        try:
            for cells in rows():
                print_row(cells)
            say(f"{name} took {time.perf_counter() - started:.0f} s")
        except (Failed, OSError) as failure:
            say(f"{name} failed: {failure}")
            failed.append(name)
    return failed


def main() -> None:
    args = parse_arguments()
    os.environ["PATH"] = f"{args.bin.resolve()}:{os.environ['PATH']}"
    os.environ |= {"BIN": str(args.bin.resolve()), "THREADS": str(args.cores)}  # for bert.sh
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])
    args.cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=args.cache) as scratch:
        tweets = args.tweets or args.corpus
        inputs = Inputs(args.corpus, tweets, args.vectors, args.cache, Path(scratch), args.scale)
        watch = Stopwatch(args.runs, args.budget)
        jobs = list_jobs(inputs, watch, args.checkpoint)
        if args.tasks:
            task_jobs = list_task_jobs(tasks.Tasks(inputs, watch, args.tasks))
            jobs |= task_jobs
            args.jobs = [
                job for name in args.jobs for job in (task_jobs if name == "tasks" else [name])
            ]
        if unknown := [name for name in args.jobs if name not in jobs]:
            sys.exit(f"bench: no job {unknown[0]}; choose among {' '.join(jobs)}")
        print(describe(inputs, watch))
        failed = run_jobs({name: jobs[name] for name in args.jobs or jobs})
    if failed:
        sys.exit(f"bench: failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
