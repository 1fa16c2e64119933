"""In random repositories, the gate fails where real installs show one more failure, and passes what only mends."""

import json
import random
import shutil
import subprocess
import sys
import zipfile
from typing import NamedTuple

import pytest

from tests.gate.test_any_change import gate
from tests.support.real import SCALE, build
from tests.support.trees import commit_all, pyproject, write

NAMES = ("core", "tax", "web")  # each may require those before it
MODULES = {"": "__init__.py", ".cli": "cli.py", ".util": "util.py", ".extra": "extra/__init__.py"}

# Each import starts from nothing, as in a new process. Prints what fails.
PROBE = """
import importlib, importlib.metadata, json, sys
site, name, *modules = sys.argv[1:]
sys.path.insert(0, site)
loaders = {module: lambda module=module: importlib.import_module(module) for module in modules}
loaders |= {point.name: point.load for point in importlib.metadata.distribution(name).entry_points}
failing = []
for label, load in loaders.items():
    for loaded in [loaded for loaded in sys.modules if loaded.startswith("acme")]:
        del sys.modules[loaded]
    try:
        load()
    except (ImportError, AttributeError):
        failing.append(label)
print(json.dumps(failing))
"""


class Trait(NamedTuple):
    """Something that a distribution has. Taking any away, or adding a requirement, can only mend."""

    owner: str
    kind: str  # "requires", "imports", "command" or "leaves out"
    value: str
    module: str = ""  # where a statement stands


def possible_traits():
    for index, name in enumerate(NAMES):
        own, siblings = f"acme.{name}", [f"acme.{other}" for other in NAMES[:index]]
        yield from (Trait(name, "requires", other) for other in NAMES[:index])
        statements = [f"import {package}{module}" for package in siblings for module in MODULES]
        statements += [f"import {package}.gone" for package in (own, *siblings)]
        statements += [f"from {package}.util import lacking" for package in siblings]
        for position, module in enumerate(MODULES):
            further = [f"import {own}{later}" for later in list(MODULES)[position + 1 :]]
            yield from (Trait(name, "imports", statement, module) for statement in (*statements, *further))
        targets = [f"{own}.{target}" for target in ("cli:main", "extra:main", "gone:main", "util:unbound")]
        yield from (Trait(name, "command", target) for target in targets)
    yield from (Trait("core", "leaves out", what) for what in ("a package", "everything"))


def files_of(name, traits):
    def values(kind, module=""):
        return sorted(trait.value for trait in traits if trait == Trait(name, kind, trait.value, module))

    scripts = "".join(f'{target.split(".")[-1].replace(":", "-")} = "{target}"\n' for target in values("command"))
    if name == "core":
        packages = ["acme.core"] if values("leaves out") else ["acme.core", "acme.core.extra"]
        packages = [] if "everything" in values("leaves out") else packages
        backend, layout = "setuptools", f'[tool.setuptools]\npackage-dir = {{ "" = "src" }}\npackages = {packages}\n'
    else:
        backend, layout = "hatchling", '[tool.hatch.build.targets.wheel]\npackages = ["src/acme"]\n'
    requires = [f"acme-{other}" for other in values("requires")]
    files = {"pyproject.toml": pyproject(f"acme-{name}", backend, requires, f"[project.scripts]\n{scripts}{layout}")}
    for module, file in MODULES.items():
        files[f"src/acme/{name}/{file}"] = "\n".join([*values("imports", module), "def main(): ...\n"])
    return files


def plant(root, traits):
    for name in NAMES:
        shutil.rmtree(root / name, ignore_errors=True)
        write(root / name, files_of(name, traits))
    return root


class CleanInstalls:
    """Each distribution's real wheel, unpacked with those that it requires, under a real interpreter."""

    def __init__(self, folder):
        self._folder = folder
        self._wheels = {}

    def failing(self, traits):
        return {(name, label) for name in NAMES for label in self._failing_in(name, traits)}

    def _failing_in(self, name, traits):
        installed, site = {name}, self._folder / "site"
        for member in reversed(NAMES):
            if member in installed:
                installed |= {other for other in NAMES if Trait(member, "requires", other) in traits}
        shutil.rmtree(site, ignore_errors=True)
        for member in installed:
            with zipfile.ZipFile(self._wheel(member, traits)) as wheel:
                wheel.extractall(site)
        modules = [f"acme.{name}{module}" for module in MODULES]
        command = [sys.executable, "-ISB", "-c", PROBE, site, f"acme-{name}", *modules]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    def _wheel(self, name, traits):
        key = frozenset(trait for trait in traits if trait.owner == name) | {name}
        if key not in self._wheels:
            source = write(self._folder / str(len(self._wheels)), files_of(name, traits))
            self._wheels[key] = build(source, source / "built")
        return self._wheels[key]


def only_mends(before, after):
    return all((trait in after) == (trait.kind == "requires") for trait in before ^ after)


@pytest.mark.parametrize("seed", range(3 * SCALE))
def test_one_more_failure_never_passes_and_mending_never_fails(tmp_path, seed):
    dice, possible = random.Random(seed), list(possible_traits())
    chances = {"requires": 0.5, "imports": 0.07, "command": 0.2, "leaves out": 0.2}
    before = {trait for trait in possible if dice.random() < chances[trait.kind]}
    root, baseline = commit_all(plant(tmp_path / "root", before)), ("--baseline", tmp_path / "known.json")
    assert gate(root, *baseline, "--update-baseline")[0] == 0
    installs = CleanInstalls(tmp_path / "installs")
    failing_before = installs.failing(before)
    mends = [trait for trait in possible if only_mends(before, before ^ {trait})]
    harms = [trait for trait in possible if trait not in mends]
    weights = [chances[trait.kind] for trait in harms]
    for mend_count, harm_count in [(1, 0), (3, 0), (0, 1), (0, 1), (1, 1), (2, 2)]:
        change = {*dice.sample(mends, min(mend_count, len(mends))), *dice.choices(harms, weights, k=harm_count)}
        after = before ^ change
        newly_failing = installs.failing(after) - failing_before
        if harm_count and not newly_failing:
            continue  # it may have put one more fault behind those that fail already
        plant(root, after)
        for arguments in (baseline, ("--since", "HEAD")):
            status, report = gate(root, *arguments)
            assert status == int(bool(newly_failing)), (newly_failing, change, sorted(before), arguments, report)
