"""In random repositories, mending one fault always passes the gate, and planting one always fails it."""

import itertools
import random
import shutil
import sys
from typing import NamedTuple

import pytest

from nslint.cli import main
from tests.support.real import SCALE
from tests.support.trees import commit_all, write

NAMES = "abcd"
KINDS = (
    *("stray", "inner stray", "collision", "second collision", "copy", "namespace_packages", "tests", "docs"),
    *("script", "second script", "left out", "second left out", "letter case", "versioned init"),
)
OUTER_FILES = ("stray", "versioned init")  # both are acme/__init__.py


class Fault(NamedTuple):
    kind: str
    distribution: str


def files_of(name, kinds):
    """One distribution, with these kinds of fault."""
    sources = {f"acme/{name}/__init__.py": "x = 1\n", f"acme/ext/{name}.py": "x = 1\n"}
    planted = {
        "stray": {"acme/__init__.py": ""},
        "versioned init": {"acme/__init__.py": f"__version__ = {name!r}\n"},
        "inner stray": {"acme/ext/__init__.py": ""},
        "collision": {"acme/common.py": f"owner = {name!r}\n"},
        "second collision": {"acme/tools.py": f"owner = {name!r}\n"},
        "copy": {"acme/copied.py": "def run(): ...\n"},
        "tests": {f"tests/check_{name}.py": "x = 1\n"},
        "docs": {f"docs/{name}.py": "x = 1\n"},
        "left out": {f"acme/{name}/first/__init__.py": "x = 1\n"},
        "second left out": {f"acme/{name}_second/__init__.py": "x = 1\n"},
        "letter case": {f"acme/{name}/Rates.py": "x = 1\n", f"acme/{name}/rates.py": "x = 1\n"},
    }
    for kind in kinds:
        sources |= planted.get(kind, {})
    folders = {path.rpartition("/")[0] for path in sources} | {"acme"}
    options = {
        "name": f"acme-{name}",
        "version": "1",
        "package_dir": {"": "src"},
        "packages": sorted(
            package.replace("/", ".") for package in folders if not package.endswith(("first", "second"))
        ),
        "entry_points": {
            "console_scripts": [f"{k[0]}{len(k)} = acme.{name}.no{len(k)}:run" for k in kinds if "script" in k]
        },
    }
    if "namespace_packages" in kinds:
        options["namespace_packages"] = ["legacy"]
        options["packages"].append(f"legacy.{name}")
        sources[f"legacy/{name}/__init__.py"] = "x = 1\n"
    script = f"from setuptools import setup\nsetup(**{options!r})\n"
    return {f"{name}/setup.py": script} | {f"{name}/src/{path}": text for path, text in sources.items()}


def plant(root, faults):
    for name in NAMES:
        shutil.rmtree(root / name, ignore_errors=True)
        write(root, files_of(name, sorted(fault.kind for fault in faults if fault.distribution == name)))
    return root


def gate(root, *arguments):
    status = main(["check", "--strict", "--output", str(root.parent / "report"), *map(str, arguments), str(root)])
    return status, (root.parent / "report").read_text(encoding="utf-8")


def is_an_instance(fault, faults):
    """A module of one distribution alone is no collision, and behind an outer stray file an inner one does nothing."""
    if fault.kind in ("collision", "second collision", "copy"):
        return any(other.kind == fault.kind for other in faults - {fault})
    outer_files = {Fault(kind, fault.distribution) for kind in OUTER_FILES}
    return fault.kind not in ("inner stray", *OUTER_FILES) or faults.isdisjoint(outer_files)


@pytest.mark.parametrize("seed", range(6 * SCALE))
def test_an_improvement_passes_and_a_new_instance_fails(tmp_path, seed):
    dice = random.Random(seed)
    kinds = [kind for kind in dice.sample(KINDS, 4) if kind != "letter case" or sys.platform == "linux"]
    possible = list(itertools.starmap(Fault, itertools.product(kinds, NAMES)))
    faults = {fault for fault in possible if dice.random() < 0.55}
    root, baseline = commit_all(plant(tmp_path / "root", faults)), ("--baseline", tmp_path / "known.json")
    assert gate(root, *baseline, "--update-baseline")[0] == 0
    for fault in dice.sample(possible, 8):
        if fault in faults or is_an_instance(fault, faults):
            plant(root, faults ^ {fault})
            for arguments in (baseline, ("--since", "HEAD")):
                status, report = gate(root, *arguments)
                assert status == int(fault not in faults), (fault, sorted(faults), arguments, report)
