"""Random readmes, licences and files that a build reads, against which of the real builds fail."""

import os
import random

import pytest
import tomlkit

import nslint
from tests.backends.oracle import FOLDER, lay_out, repository, settings
from tests.support.real import SCALE
from tests.support.sdist_oracle import really_built
from tests.support.trees import write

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


def findings(tmp_path, files):
    return nslint.check(write(tmp_path, files)).findings


def scripts(names, text, more=()):
    files = {f"{name}/setup.py": text.replace("NAME", name) for name in names}
    return files | {f"{name}/{file}": "" for name in names for file in (f"{name}/__init__.py", *more)}


@pytest.mark.parametrize(
    ("backend", "pin", "described", "rules"),
    [
        ("hatchling", "hatchling<1.32", {"readme": "../README.md"}, []),
        ("flit", "flit_core>=3.2,<4", {"readme": "../README.md"}, ["lost-in-sdist"]),
        ("uv", "uv_build>=0.8,<0.9", {"license-files": ["GONE"]}, []),
        ("setuptools", "setuptools<77", {"license": "MIT"}, ["does-not-build"]),
    ],
)
def test_a_pinned_backend_refuses_what_that_release_does(tmp_path, backend, pin, described, rules):
    pyproject = settings(backend, **described)
    pyproject["build-system"]["requires"] = [pin]
    assert [finding.rule for finding in nslint.check(project_at(tmp_path, pyproject, {})).findings] == rules


def test_copies_of_one_setup_script_are_one_finding(tmp_path):
    text = "from setuptools import setup\nimport helper\nsetup(name='NAME', packages=['NAME'])"
    (finding,) = findings(tmp_path, scripts(["a", "b"], text, ["helper.py"]))
    assert (finding.rule, finding.line, len(finding.instances)) == ("lost-in-sdist", 2, 2)
    assert "`include helper.py`" in finding.remedy


@pytest.mark.parametrize(
    "text",
    [
        "import setuptools, tools\nsetuptools.setup(name='NAME', packages=tools.scan('NAME'))",
        "from setuptools import setup\nfrom tools.shared import common\nsetup(name='NAME', **common('NAME'))",
        "from tools import setup\nsetup(name='NAME', version='1')",
    ],
)
def test_one_helper_of_many_projects_is_one_finding(tmp_path, text):
    files = scripts(["a", "b", "c"], text) | scripts(
        ["d"], text.replace("tools", "other").replace("setupother", "setuptools")
    )
    grouped, alone = sorted(findings(tmp_path, files), key=lambda finding: finding.path)
    assert grouped.message.startswith("3 projects are built with tools")
    assert [instance.distribution for instance in grouped.instances] == ["a", "b", "c"]
    assert (alone.rule, alone.distribution) == ("undetermined", "d")


@pytest.mark.parametrize(("code", "count"), [("open(HERE / 'rates.json')", 1), ("", 0)])
def test_a_data_file_that_the_sdist_drops_counts_if_the_code_names_it(tmp_path, code, count):
    pyproject = settings("hatchling", {"hatch": {"build": {"targets": {"sdist": {"include": ["*.py"]}}}}})
    files = repository(pyproject, ["src/acme_one/rates.json"], {"src/acme_one/__init__.py": code})
    assert [finding.message.split()[-1] for finding in findings(tmp_path, files)] == ["acme_one/rates.json"] * count


def test_what_only_looks_broken_builds(tmp_path):
    referring = settings("setuptools", {"setuptools": {"dynamic": {"version": {"file": "src/acme_one/VERSION"}}}})
    referring["project"] = {"name": "acme-one", "dynamic": ["version"]}
    targets = {"wheel": {"bypass-selection": True, "exclude": ["x"]}, "sdist": {"include": ["/README.md"]}}
    reading = "from pathlib import Path\n(Path(__file__).parent / 'VERSION').read_text()"
    roots = [
        project_at(tmp_path / "version", referring, {"src/acme_one/__init__.py": reading}),
        project_at(tmp_path / "init", settings("uv"), {"src/__init__.py": ""}),
        project_at(tmp_path / "meta", settings("hatchling", {"hatch": {"build": {"targets": targets}}}), {}),
    ]
    rules = {finding.rule for root in roots for finding in nslint.check(root).findings}
    assert rules.isdisjoint({"does-not-build", "lost-in-sdist", "unshipped-data"})
    built = really_built(root / FOLDER for root in roots)
    package = ["acme_one/VERSION", "acme_one/__init__.py"]
    assert [real["from sdist"] for real in built] == [package, package, []]


def test_poetrys_own_table_needs_a_version(tmp_path):
    pyproject = settings("poetry", {"poetry": {"name": "acme-one"}})
    del pyproject["project"]
    root = project_at(tmp_path, pyproject, {})
    assert (predicted(root), really_built([root / FOLDER])[0]["direct"]) == ("no wheel", None)
