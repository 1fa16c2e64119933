"""Random readmes, licences and files that a build reads, against which of the real builds fail."""

import os
import random

import pytest
import tomlkit

import nslint
from tests.backends.oracle import FOLDER, lay_out, repository, settings
from tests.support.real import SCALE
from tests.support.sdist_oracle import really_built

EXAMPLES = {"hatchling": 30, "poetry": 20, "flit": 20, "pdm": 20, "uv": 20, "setuptools": 20}
TEXTS = ["README.md", "docs/more.md", "LICENSE", "VERSION", "needs.txt", "src/acme_one/VERSION"]
TEXTS += ["../README.md", "../LICENSE", "../VERSION"]
LINKS = {"LINKED.md": "../README.md"}
READS = [
    "open({!r}).read()",
    "(Path(__file__).parent / {!r}).read_text()",
    "read({!r})",
    "open({0!r}).read() if os.path.exists({0!r}) else ''",
    "'' if os.path.exists('PKG-INFO') else read({!r})",
    "read_if_there({!r})",
]
SCRIPT = """\
import os
from pathlib import Path
from setuptools import setup
def read(name):
    with open(os.path.join(os.path.dirname(__file__), name)) as file:
        return file.read()
def read_if_there(name):
    try:
        return read(name)
    except OSError:
        return ''
"""


def some(chance, choices):
    """From key -> its likelihood, and its possible values."""
    return {key: chance.choice(values) for key, (share, values) in choices.items() if chance.random() < share}


def described_project(backend, chance):
    files = ["LICENSE", "LICENSE", "../LICENSE", "GONE", "LINKED.md"]
    described = {
        "readme": (0.5, ["README.md", "docs/more.md", "docs/more.md", "../README.md", "GONE.md", "LINKED.md"]),
        "license": (0.5, ["MIT", "MIT", "MIT", {"text": "MIT"}, *({"file": name} for name in files)]),
        "license-files": (0.25, [[name] for name in ("LICEN[CS]E*", *files)]),
        "classifiers": (0.3, [["License :: OSI Approved :: MIT License"]]),
    }
    pyproject = settings(backend, **some(chance, described))
    if backend == "hatchling":
        sources = ["README.md", "docs/more.md", "docs", "LICENSE", "../LICENSE", "GONE"]
        wheel = some(chance, {"force-include": (0.6, [{name: "acme_one/forced.txt"} for name in sources])})
        sdist = some(chance, {"include": (0.6, [["/src"], ["/src", "/docs"]])})
        pyproject["tool"] = {"hatch": {"build": {"targets": {"wheel": wheel, "sdist": sdist}}}}
    if backend == "setuptools" and chance.random() < 0.5:
        del pyproject["project"]["version"]
        pyproject["project"]["dynamic"] = ["version"]
        name = chance.choice(["VERSION", "src/acme_one/VERSION", "src/acme_one/VERSION", "../VERSION"])
        pyproject["tool"] = {"setuptools": {"dynamic": {"version": {"file": name}}}}
    return pyproject, {}


def scripted_project(chance):
    read = chance.choice(READS).format(chance.choice([*TEXTS, "GONE"]))
    before, argument = chance.choice([("", read), (f"text = {read}\n", "text")])
    before += chance.choice([""] * 6 + ["import runpy\nrunpy.run_path('helper.py')\n", "exec(read('helper.py'))\n"])
    more = chance.choice([""] * 8 + ["use_2to3=True", "use_2to3=False", "license_files=['needs.txt']"])
    layout = "packages=['acme_one'], package_dir={'': 'src'}"
    call = f"setup(name='acme-one', version='1', {layout}, long_description={argument}, {more})"
    texts = {"setup.py": SCRIPT + before + call, "helper.py": ""}
    texts |= some(chance, {"MANIFEST.in": (0.4, ["include *.txt", "graft docs", "exclude README.md LICENSE"])})
    texts |= some(chance, {"setup.cfg": (0.2, ["[metadata]\ndescription = file: VERSION"])})
    return {"build-system": settings("setuptools")["build-system"]}, texts


def project_at(root, pyproject, texts):
    files = repository(pyproject, ["src/acme_one/__init__.py"], dict.fromkeys(TEXTS, "1\n") | texts)
    has_links = os.name == "posix" and "LINKED.md" in tomlkit.dumps(pyproject)
    lay_out(root, files, LINKS if has_links else None)
    (root / ".git").rmdir()
    return root


def predicted(root):
    rules = {finding.rule for finding in nslint.check(root).findings}
    return "no wheel" if "does-not-build" in rules else "none from the sdist" if "lost-in-sdist" in rules else "builds"


def assert_agree(roots):
    predictions = list(map(predicted, roots))  # before the builds leave their files behind
    outcomes = [
        "no wheel" if real["direct"] is None else "none from the sdist" if real["from sdist"] is None else "builds"
        for real in really_built(root / FOLDER for root in roots)
    ]
    compared = zip(roots, predictions, outcomes, strict=True)
    assert [(str(root), prediction, real) for root, prediction, real in compared if prediction != real] == []
    assert len(set(outcomes)) > 1, "all projects fare alike, so the comparison says little"


@pytest.mark.parametrize("backend", EXAMPLES)
def test_described_files_stop_the_builds_that_they_really_stop(backend, tmp_path_factory):
    home = tmp_path_factory.mktemp("build")
    chances = [random.Random(f"{backend} {seed}") for seed in range(EXAMPLES[backend] * SCALE)]
    assert_agree([project_at(home / str(n), *described_project(backend, chance)) for n, chance in enumerate(chances)])


def test_files_that_setup_py_reads_stop_the_builds_that_they_really_stop(tmp_path):
    chances = map(random.Random, range(25 * SCALE))
    assert_agree([project_at(tmp_path / str(n), *scripted_project(chance)) for n, chance in enumerate(chances)])
