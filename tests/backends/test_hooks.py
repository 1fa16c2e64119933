"""Build hooks, scripts and wrappers: followed where they are known, and a doubt only where modules can change."""

import pytest

from nslint.model.errors import FileError
from tests.backends.oracle import assert_agrees, build_in_own_process, importable, lay_out, read, repository, settings

PACKAGE = ["acme_one/__init__.py"]
HOOK = """
import os, shutil, subprocess, sys
from pathlib import Path
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.plugin.interface import BuilderInterface
from generator import generate

def only_for_the_other_builder():
    subprocess.run(["make"])

def write_module():
    Path("acme_one/built.py").write_text("")

class Builder(BuilderInterface):
    def build_standard(self):
        only_for_the_other_builder()

class Hook(BuildHookInterface):
    def initialize(self, version, build_data):
        {}
"""


def with_hooks(hooks, texts=None, **options):
    tool = {"hatch": {"build": {"hooks": hooks, **options}}}
    return read(repository(settings("hatchling", tool), PACKAGE, texts))


def custom_hook_doubts(statement):
    return with_hooks({"custom": {}}, {"hatch_build.py": HOOK.format(statement)}).doubts


@pytest.mark.parametrize(
    "statement",
    [
        'build_data["dependencies"].append("requests")',
        'build_data["infer_tag"] = True; sys.stderr.write("building")',
        'build_data["force_include"]["certs/ca.pem"] = "acme_one/ca.pem"',
        'shutil.copy("../tox.ini", "acme_one/tox.ini")',
        'subprocess.run(["npm", "run", "build"]); shutil.copytree("web/dist", "acme_one/static")',
    ],
)
def test_a_hook_that_leaves_modules_alone_is_no_doubt(statement):
    assert custom_hook_doubts(statement) == ()


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ('build_data["force_include"]["../shared"] = "acme"', "uses force_include"),
        ('build_data["artifacts"].append("*.so")', "uses artifacts"),
        ("write_module()", "calls write_text()"),
        ('subprocess.run([sys.executable, "-m", "grpc_tools.protoc"])', "calls subprocess.run()"),
        ('os.system("make")', "calls os.system()"),
        ('shutil.copytree("../shared", "acme_one/shared")', "calls shutil.copytree()"),
        ("class Other(generate): pass", "builds on generator.generate"),
        ("generate()", "calls generator.generate()"),
        ('self.build_config.target_config["packages"] = []', "_config"),
        ("print 'Python 2'", "not valid Python"),
    ],
)
def test_a_hook_that_can_change_modules_is_a_doubt(statement, cause):
    (doubt,) = custom_hook_doubts(statement)
    assert doubt.path == "libs/one/hatch_build.py"
    assert cause in doubt.reason
    assert 'tool.nslint.distributions."libs/one"' in doubt.hint


def test_a_version_file_ships_though_git_ignores_it():
    distribution = with_hooks({"vcs": {"version-file": "acme_one/_version.py"}}, {".gitignore": "_version.py"})
    assert distribution.files["acme_one/_version.py"] == "libs/one/acme_one/_version.py"
    assert distribution.doubts == ()


def test_an_unknown_hook_is_a_doubt_unless_it_is_off():
    assert "hooks.protobuf" in with_hooks({"protobuf": {}}).doubts[0].reason
    assert with_hooks({"protobuf": {"enable-by-default": False}}).doubts == ()


@pytest.mark.parametrize(("work", "doubts"), [("print('pinning')", 0), ("subprocess.run(['protoc'])", 1)])
def test_a_hook_plugin_in_the_repository_is_read(work, doubts):
    pyproject = settings("hatchling", {"hatch": {"build": {"hooks": {"pin": {}}}}})
    plugin = {
        "../pin/pyproject.toml": '[project]\nname = "Hatch_Pin"\nentry-points.hatch.pin = "hatch_pin.hooks"\n',
        "../pin/src/hatch_pin/hooks.py": "from . import work\nclass Pin:\n PLUGIN_NAME = 'pin'\n def f(s): work.do()",
        "../pin/src/hatch_pin/work.py": f"import subprocess\ndef do(): {work}",
    }
    assert len(read(repository(pyproject, PACKAGE, plugin)).doubts) == 1  # it is not built with that plugin
    pyproject["build-system"]["requires"] = ["hatchling", "hatch-pin"]
    assert len(read(repository(pyproject, PACKAGE, plugin)).doubts) == doubts


BRICKS = {"../../components/acme/log": "acme/log", "../../bases/acme/api": "acme/api"}
WORKSPACE = ["../../components/acme/__init__.py", "../../bases/acme/api/app.py"]
WORKSPACE += [f"../../components/acme/log/{name}.py" for name in ("__init__", "test_log")]


@pytest.mark.parametrize(
    ("build", "polylith", "expected"),
    [
        ({}, {}, {"acme/api/app.py", "acme/log/__init__.py", "acme/log/test_log.py"}),
        ({"dev-mode-dirs": ["../../bases"]}, {}, {"acme/api/app.py", "acme/log/__init__.py", "acme/log/test_log.py"}),
        (
            {"targets": {"wheel": {"exclude": ["test_*"]}}},
            {"build": {"top-namespace": "top"}},
            {"top/acme/api/app.py", "top/acme/log/__init__.py"},
        ),
    ],
)
def test_polylith_bricks_are_what_the_plugin_builds(build, polylith, expected, tmp_path):
    tool = {"hatch": {"build": {"hooks": {"polylith-bricks": {}}, **build}}, "polylith": {"bricks": BRICKS, **polylith}}
    pyproject = settings("hatchling", tool)
    files = repository(pyproject, WORKSPACE, {"../../workspace.toml": '[tool.polylith]\nnamespace = "acme"\n'})
    distribution = assert_agrees(lay_out(tmp_path / "repository", files), build_in_own_process)
    assert importable(distribution.files) == expected


@pytest.mark.parametrize(
    ("backend", "tool"),
    [
        ("hatchling", {"hatch": {"build": {"dev-mode-dirs": ["../../bases"]}}}),
        ("poetry", {"poetry": {"packages": [{"include": "acme/api", "from": "../../bases"}]}}),
    ],
)
def test_a_polylith_project_can_be_editable_only(backend, tool, tmp_path):
    root = lay_out(tmp_path / "repository", repository(settings(backend, tool), WORKSPACE))
    assert list(assert_agrees(root).installs) == ["editable"]


def test_pdm_takes_bricks_only_with_the_plugin():
    pyproject = settings("pdm", {"polylith": {"bricks": BRICKS}})
    assert not read(repository(pyproject, WORKSPACE)).files
    pyproject["build-system"]["requires"] = ["pdm-backend", "pdm-polylith-bricks"]
    distribution = read(repository(pyproject, WORKSPACE))
    assert distribution.files["acme/api/app.py"] == "bases/acme/api/app.py"
    assert distribution.installs["editable"].files == distribution.files


def test_a_version_that_pdm_writes_is_shipped(tmp_path, monkeypatch):
    monkeypatch.setenv("PDM_BUILD_SCM_VERSION", "1.0")
    pyproject = settings("pdm", {"pdm": {"version": {"source": "scm", "write_to": "acme/_v.py"}}}, dynamic=["version"])
    del pyproject["project"]["version"]
    root = lay_out(tmp_path / "repository", repository(pyproject, ["src/acme/__init__.py"]))
    assert assert_agrees(root).files["acme/_v.py"] == "libs/one/src/acme/_v.py"


@pytest.mark.parametrize(
    ("backend", "tool", "path"),
    [
        ("pdm", {}, "pdm_build.py"),
        ("pdm", {"pdm": {"build": {"custom-hook": "build.py"}}}, "build.py"),
        ("poetry", {"poetry": {"build": "build.py"}}, "build.py"),
        ("poetry", {"poetry": {"build": {"script": "build.py"}}}, "build.py"),
    ],
)
def test_a_script_that_compiles_is_a_doubt(backend, tool, path):
    script = "from Cython.Build import cythonize\n\ncythonize('x.pyx')\n"
    (doubt,) = read(repository(settings(backend, tool), PACKAGE, {path: script})).doubts
    assert (doubt.path, doubt.line) == (f"libs/one/{path}", 3)


def wrapped(backend, texts=None, tool=None):
    pyproject = settings("flit", tool)
    pyproject["build-system"] |= {"build-backend": backend, "backend-path": ["tools"]}
    return read(repository(pyproject, PACKAGE, texts))


@pytest.mark.parametrize("backend", ["poetry.masonry.api", "poetry_dynamic_versioning.backend"])
def test_other_names_for_poetry(backend):
    assert wrapped(backend).backend == "poetry"


def test_flit_scm_adds_its_version_file():
    distribution = wrapped("flit_scm:buildapi", tool={"setuptools_scm": {"write_to": "acme_one/_version.py"}})
    assert set(distribution.files) == {"acme_one/__init__.py", "acme_one/_version.py"}


def test_a_backend_in_the_tree_is_read_as_the_one_that_it_wraps():
    script = "from flit_core import buildapi\n\ndef build_wheel(*args):\n    return buildapi.build_wheel(*args)\n"
    plain = wrapped("own", {"tools/own.py": script})
    assert (plain.backend, plain.doubts) == ("flit", ())
    (doubt,) = wrapped("own", {"tools/own.py": script + "import os\nos.system('make')\n"}).doubts
    assert (doubt.path, doubt.line) == ("libs/one/tools/own.py", 6)


def test_an_unknown_backend_is_named():
    with pytest.raises(FileError, match="'own', a backend that nslint has no reader for"):
        wrapped("own", {"tools/own.py": "def build_wheel(folder): ...\n"})
