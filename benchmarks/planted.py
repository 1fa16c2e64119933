"""Plant everyday mistakes in copies of checkouts, one at a time, and count those that `nslint check` reports."""

from __future__ import annotations

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mistakes import MISTAKES, Changes, Checkout

import nslint

_COLUMNS = ("planted", "reported", "as errors")


def findings_in(root: Path) -> set[tuple[str, ...]]:
    """Each with its severity first, and without its line, which a planted statement moves."""
    command = [sys.executable, "-m", "nslint", "check", "--format", "json"]
    done = subprocess.run(command, cwd=root, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"nslint failed in {root}:\n{done.stderr.decode(errors='replace')}")
    findings = json.loads(done.stdout)["findings"]
    told = (finding for finding in findings if finding["rule"] != "undetermined")
    return {(finding["severity"], finding["rule"], finding["path"], finding["message"]) for finding in told}


@contextmanager
def planted(root: Path, changes: Changes) -> Iterator[None]:
    originals = {path: (root / path).read_bytes() for path in changes}
    for path, text in changes.items():
        (root / path).unlink()  # a link must not lead the change out of the copy
        if text is not None:
            (root / path).write_text(text, encoding="utf-8")
    yield
    for path, content in originals.items():
        (root / path).write_bytes(content)


def trials(original: Path, count: int, seed: int) -> Iterator[tuple[str, Counter[str]]]:
    """For each planted mistake, its kind and what it adds to the columns."""
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(original, Path(scratch, original.name), symlinks=True)
        checkout, before = Checkout(root), findings_in(root)
        for mistake in MISTAKES:
            places = [changes for changes in mistake(checkout) if all(_is_inside(root, path) for path in changes)]
            for changes in random.Random(seed).sample(places, min(count, len(places))):
                with planted(root, changes):
                    severities = {severity for severity, *_ in findings_in(root) - before}
                if not severities:
                    print(f"missed in {original.name}: {mistake.__name__}, {', '.join(changes)}", file=sys.stderr)
                yield mistake.__name__, Counter(_COLUMNS[: 1 + bool(severities) + ("error" in severities)])


def _is_inside(root: Path, path: str) -> bool:
    return (root / path).parent.resolve().is_relative_to(root.resolve())


def print_table(heading: str, rows: dict[str, Counter[str]], columns: tuple[str, ...]) -> None:
    print("|", " | ".join((heading, *columns)), "|\n" + "| --- " * (len(columns) + 1) + "|")
    for name, counts in {**rows, "all": sum(rows.values(), Counter())}.items():
        print("|", " | ".join((name, *(str(counts[column]) for column in columns))), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=2, help="of each kind in each checkout (default: 2)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    by_checkout: dict[str, Counter[str]] = defaultdict(Counter)
    by_kind: dict[str, Counter[str]] = defaultdict(Counter)
    for checkout in map(Path.resolve, arguments.checkouts):
        by_checkout[checkout.name]["own imports"] = Checkout(checkout).count_own_imports()
        by_checkout[checkout.name]["unjudged"] = len(nslint.check(checkout).unjudged)
        for kind, counts in trials(checkout, arguments.count, arguments.seed):
            by_checkout[checkout.name] += counts
            by_kind[kind.replace("_", " ")] += counts
    print_table("checkout", by_checkout, (*_COLUMNS, "own imports", "unjudged"))
    print_table("mistake", by_kind, _COLUMNS)


if __name__ == "__main__":
    main()
