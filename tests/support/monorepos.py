"""Seeded random monorepos, in the form of a conformance case that has not been recorded yet."""

import json
import random

from tests.support.trees import EXTEND_PATH, pyproject

LEVELS = ("ns", "ns/sub", "ns/sub/deep")
DECLARE = f'try:\n    __import__("pkg_resources").declare_namespace(__name__)\nexcept ImportError:\n    {EXTEND_PATH}'


def random_case(seed, most=4):
    chance = random.Random(seed)
    folders = chance.sample("abcdefgh", chance.randint(2, most))
    # Most monorepos keep to one style and one or two backends; what is odd one out is what the search must find.
    styles = chance.choice([[None] * 6, [None] * 2, ["pkgutil"] * 6, ["pkgutil", None], ["pkgutil"] * 2, ["plain"] * 3])
    styles = [*styles, *chance.sample(["plain", "plain", "pkgutil", "declare", "code", "host", None], 2)]
    layouts = chance.sample(_LAYOUTS, chance.randint(1, 4))
    density = chance.choice([0, 0.15, 0.35])
    case = {
        "id": f"seed-{seed}",
        "about": "random",
        "distributions": folders,
        "requires": {},
        "modules": {},
        "files": {},
    }
    for folder in folders:
        requires = case["requires"][folder] = [
            other for other in folders if other != folder and chance.random() < density
        ]
        sources = _sources(chance, folder, styles)
        root, settings = chance.choice(layouts)(f"{folder}-dist", [f"{other}-dist" for other in requires], sources)
        case["files"] |= {f"{folder}/{name}": text for name, text in settings.items()}
        for name, text in sources.items():
            path = f"{folder}/{root}{name}"
            case["files"][path] = text.replace("HERE", json.dumps(path))
            if "HERE" in text:
                case["modules"][path] = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    # Where each has a package `ns` of its own, and none requires another, nothing shows that they ever meet.
    inits = [text for path, text in case["files"].items() if path.endswith("/ns/__init__.py")]
    are_all_own = len(inits) == len(folders) and all(
        text.startswith("ORIGIN") and EXTEND_PATH not in text for text in inits
    )
    return case | {"by_accident": are_all_own and not any(case["requires"].values())}


def _sources(chance, folder, styles):
    """Path below the source root -> text. HERE stands for the file's own path, and marks a probed module."""
    origin = "ORIGIN = HERE\n"
    texts = {"plain": "", "pkgutil": EXTEND_PATH, "declare": DECLARE, "code": origin, "host": origin + EXTEND_PATH}
    levels = LEVELS[: chance.choice([1, 1, 2, 2, 3])]
    sources = {f"{level}/__init__.py": texts[style] for level in levels if (style := chance.choice(styles))}
    leaf = f"{levels[-1]}/{'same' if chance.random() < 0.1 else folder}"
    sources |= {f"{leaf}/__init__.py": origin} | ({f"{leaf}/in_{folder}.py": origin} if chance.random() < 0.5 else {})
    if chance.random() < 0.2:
        sources[f"{chance.choice(levels)}/{chance.choice([f'lone_{folder}', 'same_file'])}.py"] = origin
    if len(levels) < len(LEVELS) and chance.random() < 0.05:
        sources[f"{LEVELS[len(levels)]}.py"] = origin
    return sources


def _outermost_own(sources):
    """The dotted name of the distribution's own package, if all that is probed lies in it."""
    probed = [name for name, text in sources.items() if "HERE" in text]
    package = next(name for name in reversed(probed) if name.endswith("/__init__.py")).removesuffix("__init__.py")
    return package[:-1].replace("/", ".") if all(name.startswith(package) for name in probed) else None


def _hatchling(name, requires, sources):
    tail = '[tool.hatch.build.targets.wheel]\npackages = ["src/ns"]'
    return "src/", {"pyproject.toml": pyproject(name, "hatchling", requires, tail)}


def _poetry(name, requires, sources):
    tail = '[tool.poetry]\npackages = [{ include = "ns" }]'
    return "", {"pyproject.toml": pyproject(name, "poetry", requires, tail)}


def _flit(name, requires, sources):
    tail = f'[tool.flit.module]\nname = "{_outermost_own(sources) or "ns"}"'
    return "src/", {"pyproject.toml": pyproject(name, "flit", requires, tail)}


def _setuptools_path(name, requires, sources):
    return "src/", {"pyproject.toml": pyproject(name, "setuptools", requires)}


def _setuptools_finder(name, requires, sources):
    tail = '[tool.setuptools.packages.find]\ninclude = ["ns*"]'
    return "", {"pyproject.toml": pyproject(name, "setuptools", requires, tail)}


def _setuptools_own_package(name, requires, sources):
    tail = f'[tool.setuptools.packages.find]\nwhere = ["src"]\ninclude = ["{_outermost_own(sources) or "ns"}*"]'
    return "src/", {"pyproject.toml": pyproject(name, "setuptools", requires, tail)}


def _setuptools_nspkg(name, requires, sources):
    if sources.get("ns/__init__.py", DECLARE) != DECLARE:
        return _setuptools_path(name, requires, sources)
    arguments = 'packages=find_namespace_packages("src"), package_dir={"": "src"}, namespace_packages=["ns"]'
    script = f'from setuptools import *\nsetup(name="{name}", version="1", install_requires={requires}, {arguments})\n'
    return "src/", {"setup.py": script}


_LAYOUTS = [
    _hatchling,
    _poetry,
    _flit,
    _setuptools_path,
    _setuptools_finder,
    _setuptools_own_package,
    _setuptools_nspkg,
]
