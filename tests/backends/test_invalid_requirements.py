"""What each real backend does with a requirement that breaks PEP 508."""

import shutil
import zipfile

import pytest
from packaging.requirements import Requirement

from nslint.discovery.read_project import read_folder
from nslint.files.tree import memory_tree
from nslint.model.settings import Settings
from tests.backends.oracle import FOLDER, build_in_own_process, build_in_process, lay_out, repository, settings
from tests.support.trees import nslint_json, project, write

INVALID = ["x>=0.6<0.7", "x>=5.3.*", "x~=1", "x=1", "x==latest", "x>=1+local", "x; nonsense", "-e .", "x==1 # why", ""]
NATIVE = {
    "scikit": ({"scikit-build": {"wheel": {"cmake": False}}}, {}),
    "meson": (None, {"meson.build": "project('x')\nimport('python').find_installation().install_sources('a.py')"}),
    "maturin": (
        {"maturin": {"bindings": "bin"}},
        {"Cargo.toml": '[package]\nname = "x"\nversion = "1.0.0"\nedition = "2021"\n', "src/main.rs": "fn main() {}"},
    ),
}


def requiring(backend, requirement, pins=()):
    tool, texts = NATIVE.get(backend, (None, {}))
    pyproject = settings(backend, tool, dependencies=[requirement])
    pyproject["build-system"]["requires"] = list(pins)
    return repository(pyproject, ["src/acme_one/__init__.py", "a.py"], texts)


def in_poetrys_table(constraint):
    pyproject = settings("poetry")
    table = pyproject.pop("project") | {"authors": [], "dependencies": {"x": constraint}}
    return repository(pyproject | {"tool": {"poetry": table}}, ["src/acme_one/__init__.py"])


def read(files):
    tree = memory_tree({path: text.encode() for path, text in files.items()})
    return read_folder(tree, FOLDER, Settings()).distribution


def assert_agrees(tmp_path, files, build=build_in_process):
    """A refusal is real, and silence means a wheel with the same bounds. A doubt says nothing."""
    distribution = read(files)
    wheel = build(lay_out(tmp_path / "repository", files), "wheel")
    if distribution.refusal:
        assert wheel is None
    elif not distribution.doubts:
        with zipfile.ZipFile(wheel) as archive:
            lines = archive.read(next(name for name in archive.namelist() if name.endswith("/METADATA"))).splitlines()
        written = [Requirement(line[14:].decode()) for line in lines if line.startswith(b"Requires-Dist:")]
        assert written == list(map(Requirement, distribution.metadata.requires))
    return "refused" if distribution.refusal else "doubt" if distribution.doubts else "fine"


@pytest.mark.parametrize("backend", ["setuptools", "hatchling", "pdm", "uv", *NATIVE])
def test_strict_backends_refuse(tmp_path, backend):
    if backend == "maturin" and not shutil.which("cargo"):
        pytest.skip("needs cargo")
    build = build_in_own_process if backend in ("setuptools", *NATIVE) else build_in_process
    assert assert_agrees(tmp_path, requiring(backend, "x>=1"), build) == "fine"
    for text in INVALID:
        assert assert_agrees(tmp_path, requiring(backend, text), build) == "refused", text


@pytest.mark.parametrize(
    ("text", "outcome"), [("x>=0.6<0.7", "refused"), ("x>=1 # why", "fine"), ("x>=1, \\\n<2", "doubt")]
)
def test_setup_py(tmp_path, text, outcome):
    files = {f"{FOLDER}/setup.py": f"import setuptools\nsetuptools.setup(name='a', install_requires={text!r})"}
    assert assert_agrees(tmp_path, files, build_in_own_process) == outcome


def test_flit_leaves_it_to_installers(tmp_path):
    files = requiring("flit", INVALID[0])
    assert assert_agrees(tmp_path, files) == "doubt"
    assert build_in_process(tmp_path / "repository", "wheel")


@pytest.mark.parametrize(
    ("outcome", "texts"),
    [
        ("fine", ["x>=5.3.*", "x (>5.*, <=6.1.*)", "x~=1", "x==1.*.*", "x==1 # why", "x<2.*; os_name == 'nt'"]),
        ("refused", ["x>=0.6<0.7", "x=1", "x^1.0", "x 1.0", "x[", "-e .", ""]),
        ("doubt", ["x==latest", "x>=1+local", "x; nonsense", "x>=5.*.*"]),
    ],
)
def test_poetry_is_lenient(tmp_path, outcome, texts):
    assert {text: assert_agrees(tmp_path, requiring("poetry", text)) for text in texts} == dict.fromkeys(texts, outcome)


@pytest.mark.parametrize(
    ("constraint", "outcome"),
    [(">=5.3.*", "fine"), (">= 5.*, <6.1.*", "fine"), ("1.*.*", "fine"), ("~=1", "fine"), ("^1.*", "doubt")],
)
def test_poetrys_own_table(tmp_path, constraint, outcome):
    assert assert_agrees(tmp_path, in_poetrys_table(constraint)) == outcome


@pytest.mark.parametrize(
    "files",
    [
        requiring("setuptools", INVALID[0], ["setuptools<67"]),
        requiring("hatchling", INVALID[0], ["packaging==21.3"]),
        {f"{FOLDER}/pyproject.toml": '[project]\nname = "an-application"\ndependencies = ["x=1"]'},
        {f"{FOLDER}/setup.py": "import setuptools, x\nsetuptools.setup(install_requires=['x=1'], distclass=x.Own)"},
    ],
)
def test_what_stays_a_doubt(files):
    distribution = read(files)
    assert not distribution.refusal
    assert "not a valid requirement" in distribution.doubts[-1].reason


def test_the_refusal_points_into_the_file_that_setup_py_reads():
    script = "import setuptools\nsetuptools.setup(name='a', install_requires=open('needs.txt').readlines())"
    refusal = read({f"{FOLDER}/setup.py": script, f"{FOLDER}/needs.txt": "x=1\n"}).refusal
    assert (refusal.path, refusal.line) == (f"{FOLDER}/needs.txt", 1)


def test_the_modules_are_still_checked(tmp_path):
    files = project("core", {"acme/core/__init__.py": ""})
    files |= project("web", {"acme/web/__init__.py": "from acme.core import RATE"}, ["core>=0.6<2"])
    findings = nslint_json(write(tmp_path, files), "check")["findings"]
    assert {finding["rule"] for finding in findings} == {"does-not-build", "missing-name"}


def test_an_application_cannot_be_installed_from_its_pyproject_either(tmp_path):
    files = project("core", {"core.py": ""}) | project("web", {"web.py": ""}, ["idna>=1<4"]) | {"web/Dockerfile": ""}
    [finding] = nslint_json(write(tmp_path, files), "check")["findings"]
    assert (finding["severity"], finding["rule"]) == ("error", "does-not-build")


def test_hatchling_fills_in_its_fields_first():
    distribution = read(requiring("hatchling", "x=={env:VERSION:1.0}"))
    assert not distribution.refusal


@pytest.mark.parametrize(
    ("reading", "is_refused"),
    [
        ("open('needs.txt', encoding='utf-8-sig').read()", False),
        ("pathlib.Path('needs.txt').read_text('UTF_8_SIG')", False),
        ("open('needs.txt', encoding='utf-8').read()", True),
    ],
)
def test_a_byte_order_mark_counts_as_the_script_reads_it(reading, is_refused):
    script = f"import pathlib, setuptools\nsetuptools.setup(name='a', install_requires={reading}.splitlines())"
    distribution = read({f"{FOLDER}/setup.py": script, f"{FOLDER}/needs.txt": "\ufeffx>=1\r\n"})
    assert (bool(distribution.refusal), distribution.doubts) == (is_refused, ())
