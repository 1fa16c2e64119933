"""Write a monorepo whose distributions all fill one namespace, and add it to a new git repository."""

from __future__ import annotations

import argparse
import json
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

SHAPES = {
    "healthy": "a native namespace with nothing wrong",
    "one-stray": "one distribution has a stray __init__.py",
    "chain": "one stray, and each distribution requires the one before it",
    "pkgutil": "pkgutil style, and one distribution lacks extend_path",
    "all-stray": "every distribution has a stray __init__.py",
    "untidy": "half of the shared folders, at two levels, have an empty __init__.py; each requires three earlier ones",
    "mixed": "the same, but a third of those folders call extend_path, and a third have no __init__.py",
    "requirements": "one stray, and each has a requirements.txt that includes a common one with a pin for each",
    "editable-list": "one stray, and each has a requirements.txt that includes a common one with `-e` for each",
    "data-files": "one wheel leaves out a data file for each distribution, and a module reads each",
}

_EXTEND_PATH = '__path__ = __import__("pkgutil").extend_path(__path__, __name__)\n'
_INIT_CHOICES = {"untidy": (None, ""), "mixed": (None, "", _EXTEND_PATH)}
_COMMON_REQUIREMENT = {"requirements": "outside{index}==1.0\n", "editable-list": "-e packages/{name}\n"}
_READER = 'from pathlib import Path\n\nTABLE = (Path(__file__).parent / "table_{number}.json").read_text()\n'
_PYPROJECT = """\
[build-system]
requires = ["{requirement}"]
build-backend = "{backend}"

[project]
name = "{name}"
version = "1.0.0"
description = "A generated distribution"
requires-python = ">=3.10"
dependencies = {dependencies}

{layout}

[tool.ruff]
line-length = 120
"""
# Each of these gives a `.pth` line when editable, so that a stray in any distribution hides its siblings.
_BACKENDS = (
    ("hatchling", "hatchling.build", '[tool.hatch.build.targets.wheel]\npackages = ["src/acme"]'),
    ("poetry-core", "poetry.core.masonry.api", '[tool.poetry]\npackages = [{ include = "acme", from = "src" }]'),
    ("setuptools", "setuptools.build_meta", '[tool.setuptools.packages.find]\nwhere = ["src"]'),
)
_FUNCTION = '''

def step_{number}(values: list[int], limit: int = {number}) -> dict[str, int]:
    """Count the values on each side of the limit."""
    counts = {{"low": 0, "high": 0}}
    for value in values:
        counts["low" if value < limit else "high"] += 1
    return counts
'''
_FUNCTIONS_PER_MODULE = 12


def _files(index: int, count: int, shape: str, modules: int) -> Iterator[tuple[str, str]]:
    """The files of one distribution. The first is the core, which the others require."""
    chance = random.Random(index)
    required = [_name(other) for other in _required(index, shape, chance)]
    requirement, backend, layout = _BACKENDS[index % len(_BACKENDS)]
    lacks_data = shape == "data-files" and index == 0
    layout += '\nexclude = ["*.json"]' if lacks_data else ""
    dependencies = json.dumps([*required, "requests>=2.31"])
    yield (
        "pyproject.toml",
        _PYPROJECT.format(
            requirement=requirement, backend=backend, name=_name(index), dependencies=dependencies, layout=layout
        ),
    )
    yield "README.md", f"# {_name(index)}\n"
    yield "tests/__init__.py", ""

    if shape in _COMMON_REQUIREMENT:
        itself = "-e .\n" if shape == "requirements" else ""
        yield "requirements.txt", f"-r ../../common-requirements.txt\n{itself}"

    level = f"src/acme/group{chance.randrange(4)}" if shape in _INIT_CHOICES else "src/acme/plugins"
    for folder, text in zip(("src/acme", level), _inits(shape, index == count // 2, chance), strict=True):
        if text is not None:
            yield f"{folder}/__init__.py", text

    package = f"{level}/p{index:05}"
    yield f"{package}/__init__.py", f"def describe() -> str:\n    return {_name(index)!r}\n"
    functions = "".join(_FUNCTION.format(number=number) for number in range(_FUNCTIONS_PER_MODULE))
    for number in range(modules):
        yield f"{package}/part_{number}.py", f'"""Part {number} of the plugin."""\n{functions}'
    for number in range(count if lacks_data else 0):
        yield f"{package}/table_{number}.json", "{}\n"
        yield f"{package}/reader_{number}.py", _READER.format(number=number)


def _required(index: int, shape: str, chance: random.Random) -> list[int]:
    if shape in _INIT_CHOICES:
        return chance.sample(range(index), min(index, 3))
    if index == 0:
        return []
    return [index - 1 if shape == "chain" else 0]


def _inits(shape: str, is_odd_one: bool, chance: random.Random) -> list[str | None]:
    """The text of the `__init__.py` at each of the two shared levels; None where there is none."""
    if shape in _INIT_CHOICES:
        return chance.choices(_INIT_CHOICES[shape], k=2)
    if shape == "pkgutil":
        return [_EXTEND_PATH, "" if is_odd_one else _EXTEND_PATH]
    has_stray = shape == "all-stray" or (is_odd_one and shape not in ("healthy", "data-files"))
    return [None, "" if has_stray else None]


def _name(index: int) -> str:
    return f"acme-plugins-p{index:05}"


def generate(root: Path, count: int, shape: str, modules: int) -> Path:
    root.mkdir(parents=True)
    for index in range(count):
        for name, text in _files(index, count, shape, modules):
            path = root / "packages" / _name(index) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    if shape in _COMMON_REQUIREMENT:
        lines = (_COMMON_REQUIREMENT[shape].format(index=index, name=_name(index)) for index in range(count))
        (root / "common-requirements.txt").write_text("".join(lines), encoding="utf-8")
    for command in (["init", "--quiet"], ["add", "--all"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write it; must not exist yet")
    parser.add_argument("--distributions", type=int, default=600)
    parser.add_argument("--modules", type=int, default=6, help="in each distribution's package")
    shapes = "; ".join(f"{name}: {meaning}" for name, meaning in SHAPES.items())
    parser.add_argument("--shape", choices=SHAPES, default="one-stray", help=shapes)
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists already")
    generate(arguments.folder, arguments.distributions, arguments.shape, arguments.modules)


if __name__ == "__main__":
    main()
