"""Time `nslint check`, which keeps no cache, and print the medians as a Markdown table."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from generate import SHAPES, generate
from timing import Command, Cost, median_costs, nslint_check, script

Row = tuple[str, ...]

_RUFF = ("check", "--isolated", "--no-cache", "--select", "INP001")


def _ratios(ours: Cost, theirs: Cost) -> Row:
    times = (f"{ours.seconds:.3f} s", f"{theirs.seconds:.3f} s")
    return (*times, f"{ours.seconds / theirs.seconds:.2f}", f"{ours.cpu_seconds / theirs.cpu_seconds:.2f}")


def against_ruff(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    """beside ruff's INP001, on the given checkouts or else on a generated one of 600 distributions and 24,000 files"""
    yield "repository", "nslint", "ruff", "ratio", "CPU ratio"
    for folder in arguments.checkouts or [generate(scratch / "generated", 600, "one-stray", modules=36)]:
        costs = median_costs(arguments.rounds, nslint_check(folder), Command((script("ruff"), *_RUFF), folder))
        yield folder.resolve().name, *_ratios(*costs)


def startup(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    """beside `python -c pass`, on 10 distributions"""
    yield "shape", "nslint", "python -c pass", "ratio", "CPU ratio"
    for shape in ("healthy", "one-stray"):
        folder = generate(scratch / shape, 10, shape, modules=6)
        costs = median_costs(arguments.rounds, nslint_check(folder), Command((sys.executable, "-c", "pass"), folder))
        yield shape, *_ratios(*costs)


def scaling(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    """on ten times as many distributions, with peak memory"""
    counts = (arguments.distributions * 10, arguments.distributions)
    yield "shape", *(f"{count:,} distributions" for count in counts), "ratio", "CPU ratio", "peak memory"
    for shape in arguments.shape or [shape for shape in SHAPES if shape != "healthy"]:
        with tempfile.TemporaryDirectory(dir=scratch) as trees:
            folders = [generate(Path(trees, str(count)), count, shape, modules=6) for count in counts]
            large, small = median_costs(arguments.rounds, *map(nslint_check, folders))
        yield shape, *_ratios(large, small), f"{large.megabytes:.0f} MB"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for name, measure, rounds in (("ruff", against_ruff, 11), ("startup", startup, 31), ("scaling", scaling, 3)):
        command = commands.add_parser(name, help=measure.__doc__)
        command.add_argument("--rounds", type=int, default=rounds, help=f"how often to run each (default: {rounds})")
        command.set_defaults(measure=measure)
    commands.choices["ruff"].add_argument("checkouts", nargs="*", type=Path)
    commands.choices["scaling"].add_argument("--shape", action="append", choices=SHAPES)
    commands.choices["scaling"].add_argument("--distributions", type=int, default=600, help="in the smaller tree")
    return parser


def main() -> None:
    arguments = _parser().parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for number, row in enumerate(arguments.measure(arguments, Path(scratch))):
            print("|", " | ".join(row), "|", flush=True)
            if number == 0:
                print("| --- " * len(row) + "|")


if __name__ == "__main__":
    main()
