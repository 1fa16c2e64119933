"""Random monorepos with one mistake in a member's packaging, against what the real backends build of them.

The finding's failure must be real, and its advice, applied as it is worded, must give the wheel that was meant.
"""

import random
import re
import shutil

import pytest
import tomli
import tomlkit

import nslint
from tests.support.real import SCALE
from tests.support.sdist_oracle import really_built
from tests.support.trees import BACKENDS, write

RULES = ("empty-wheel", "does-not-build", "lost-in-sdist")
TABLES = {
    "hatchling": "tool.hatch.build.targets.wheel",
    "poetry": "tool.poetry",
    "flit": "tool.flit.module",
    "pdm": "tool.pdm.build",
    "uv": "tool.uv.build-backend",
    "setuptools": "tool.setuptools",
}


def healthy(backend, root, top, name):
    return {
        "hatchling": {"packages": [f"{root}/{top}"]},
        "poetry": {"packages": [{"include": top, "from": root}]},
        "flit": {"name": f"{top}.{name}"},
        "pdm": {"includes": [f"{root}/{top}".removeprefix("./")]},
        "uv": {"module-name": f"{top}.{name}", "module-root": root.strip(".")},
        "setuptools": {"packages": {"find": {"where": [root], "include": [f"{top}*"]}}},
    }[backend]


def mistakes(root, top, name):
    """Each with its backend, and its settings by table."""
    other, inner = "." if root == "src" else "src", f"{root}/{top}".removeprefix("./")
    found = [(backend, {}) for backend in TABLES if backend != "setuptools"]
    found += [(backend, healthy(backend, other, top, name)) for backend in TABLES if backend != "flit"]
    found += [(backend, healthy(backend, root, "old", name)) for backend in TABLES]
    found += [
        ("hatchling", {"packages": [f"{inner}/{name}"]}),
        ("hatchling", {"include": ["/old"]}),
        ("poetry", {"packages": [{"include": name, "from": inner}]}),
        ("pdm", {"package-dir": inner}),
        ("uv", {"module-name": name, "module-root": inner}),
        ("uv", {"namespace": True}),
        ("setuptools", {"packages": {"find": {"where": [inner]}}}),
    ]
    if root == "src":
        found += [
            ("hatchling", {"packages": ["src"]}),
            ("hatchling", {"include": ["src"]}),
            ("poetry", {"packages": [{"include": "src"}]}),
            ("setuptools", {"packages": {"find": {}}}),
        ]
    by_table = [(backend, {TABLES[backend]: values}) for backend, values in found]
    sdist_mistakes = [
        ("hatchling", "tool.hatch.build.targets.sdist", {"include": ["docs"]}),
        ("hatchling", "tool.hatch.build.targets.sdist", {"exclude": ["rates.py"]}),
        ("flit", "tool.flit.sdist", {"exclude": ["**/rates.py"]}),
    ]
    return by_table + [
        (backend, {TABLES[backend]: healthy(backend, root, top, name), table: values})
        for backend, table, values in sdist_mistakes
    ]


def table_at(document, dotted):
    for key in dotted.split("."):
        document = document.setdefault(key, {})
    return document


def member(top, name, root, backend, tables):
    document = {
        "build-system": {"requires": [], "build-backend": BACKENDS[backend][1]},
        "project": {"name": f"{top}-{name}", "version": "1", "description": "x"},
    }
    for dotted, values in tables.items():
        if values:
            table_at(document, dotted).update(values)
    package = f"{name}/{root}/{top}/{name}".replace("/./", "/")
    sources = {f"{package}/__init__.py": "X = 1\n", f"{package}/rates.py": "Y = 1\n", f"{name}/tests/__init__.py": ""}
    return sources | {f"{name}/pyproject.toml": tomlkit.dumps(document)}


def random_monorepo(seed):
    """Its files, and the modules that the member `tax` is meant to ship."""
    rng = random.Random(seed)
    top, files = rng.choice(["acme", "shop"]), {}
    for name in ("core", "mail", "tax"):
        root, backend = rng.choice(["src", "src", "."]), rng.choice(list(TABLES))
        tables = {TABLES[backend]: healthy(backend, root, top, name)}
        if name == "tax" and seed % 8:
            backend, tables = rng.choice(mistakes(root, top, name))
        files |= member(top, name, root, backend, tables)
    return files, [f"{top}/tax/__init__.py", f"{top}/tax/rates.py"]


def follow(remedy, file):
    """Do as `set `a = 1` and `b = 2` under [table], and remove `c` there` says."""
    changes, dotted, removals = re.fullmatch(r"set (.*) under \[([\w.-]+)\](.*)", remedy).groups()
    document = tomli.loads(file.read_text(encoding="utf-8"))
    table = table_at(document, dotted)
    for key in re.findall("`(.*?)`", removals):
        del table[key]
    table.update(tomli.loads("\n".join(re.findall("`(.*?)`", changes))))
    file.write_text(tomlkit.dumps(document), encoding="utf-8")


def findings_in(root):
    return [finding for finding in nslint.check(root).findings if finding.rule in RULES]


def is_real(failure, built):
    wheel = built["from sdist" if failure.from_sdist else "direct"]
    if failure.kind == "build":
        return wheel is None
    return wheel is not None and not any(path.startswith(failure.missing.replace(".", "/")) for path in wheel)


@pytest.mark.parametrize("batch", range(SCALE))
def test_findings_and_advice_hold_for_real_builds(batch, tmp_path):
    seeds = range(32 * batch, 32 * (batch + 1))
    repositories = {seed: random_monorepo(seed) for seed in seeds}
    findings, advised = {}, []
    for seed, (files, _) in repositories.items():
        root = write(tmp_path / str(seed), files)
        findings[seed] = findings_in(root)
        if findings[seed] and findings[seed][0].rule != "lost-in-sdist":
            repaired = shutil.copytree(root, tmp_path / f"{seed}-repaired")
            follow(findings[seed][0].remedy, repaired / "tax/pyproject.toml")
            assert findings_in(repaired) == [], seed
            advised.append(seed)

    folders = [*map(str, seeds), *(f"{seed}-repaired" for seed in advised)]
    built = dict(zip(folders, really_built(tmp_path / folder / "tax" for folder in folders), strict=True))
    for seed, (_, meant) in repositories.items():
        real = built[str(seed)]
        is_sound = set(meant) <= set(real["direct"] or ()) and set(meant) <= set(real["from sdist"] or ())
        assert [finding.distribution for finding in findings[seed]] == ([] if is_sound else ["tax"]), (seed, real)
        for finding in findings[seed]:
            assert finding.severity == "error", (seed, finding)
            assert is_real(finding.failure, real), (seed, finding, real)
    for seed in advised:
        assert built[f"{seed}-repaired"]["from sdist"] == repositories[seed][1], (seed, findings[seed])
    assert len(advised) > len(seeds) / 2
