"""`why` answers for the Python that the shell would start, and knows what that Python can load."""

import json
import os
import shutil
import sys
import zipfile

import pytest

import nslint
from tests.audit.support import site_packages, wheel_files
from tests.support.real import make_environment
from tests.support.trees import project, write
from tests.why.support import real_status

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX layout")
LINUX = {"os.py": "", "lib-dynload/_json.cpython-314-x86_64-linux-gnu.so": "", "site-packages/README.txt": ""}


def installation(root, files, library="python3.14"):
    return write(root / "py", {f"lib/{library}/{name}": text for name, text in files.items()})


def test_what_stands_first_on_path_wins_over_an_activated_environment(here, monkeypatch):
    later = make_environment(here.root / "later")
    write(site_packages(here.root / "later"), {"lib.py": ""})
    monkeypatch.setenv("VIRTUAL_ENV", str(here.root / ".venv"))
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, (later.parent, here.python.parent))))

    answer = nslint.why("lib")

    assert answer.status == real_status(shutil.which("python"), here.root, "-c", "import lib") == 0
    assert (answer.environment.path, answer.environment.chosen_by) == ("later", "PATH")
    assert answer.notes[0].startswith("VIRTUAL_ENV names")

    monkeypatch.setenv("PATH", str(later.parent))  # the variable was only set by hand
    answer = nslint.why("lib")
    assert (answer.status, answer.environment.chosen_by) == (1, "VIRTUAL_ENV")
    assert "`python` in this shell is" in answer.notes[0]

    monkeypatch.setenv("PATH", os.pathsep.join(map(str, (here.python.parent, later.parent))))
    assert nslint.why("lib").notes == ()


def test_uvs_project_environment_takes_the_place_of_the_venv(here, monkeypatch):
    make_environment(here.root / "envs/dev")
    monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", "envs/dev")
    monkeypatch.chdir(write(here.root / "below", {"notes.txt": ""}))

    environment = nslint.why("os").environment

    assert environment.chosen_by == "UV_PROJECT_ENVIRONMENT"
    assert environment.path.endswith("envs/dev")


def test_a_conda_environment_without_python_is_passed_over(here, monkeypatch):
    write(here.root, {"tools/conda-meta/ripgrep-14.1.0-0.json": "{}"})
    monkeypatch.setenv("CONDA_PREFIX", str(here.root / "tools"))

    assert nslint.why("os").environment.chosen_by == ".venv"
    with pytest.raises(nslint.NslintError, match="has no Python"):
        nslint.why("os", venv="tools")


@posix_only
@pytest.mark.parametrize(
    ("library", "file", "content", "built_for"),
    [
        ("python3.14", "fast.cpython-314-x86_64-linux-gnu.so", b"", None),
        ("python3.14", "fast.cpython-314-darwin.so", b"", "another system, darwin"),
        ("python3.14", "fast.cpython-314-aarch64-linux-gnu.so", b"", "another system, aarch64"),
        ("python3.14", "fast.cpython-314-x86_64-linux-musl.so", b"", "another system, x86_64-linux-musl"),
        ("python3.14", "fast.cp314-win_amd64.pyd", b"", "Windows"),
        ("python3.14", "fast.abi3.so", b"\xcf\xfa\xed\xfe", "another system, darwin"),
        ("python3.14", "fast.abi3.so", b"\x7fELF" + bytes(14) + b"\x3e\x00", None),
        ("python3.14", "fast.cpython-314t-x86_64-linux-gnu.so", b"", "a free-threaded Python"),
        ("python3.14t", "fast.cpython-314t-x86_64-linux-gnu.so", b"", None),
        ("python3.14t", "fast.cpython-314-x86_64-linux-gnu.so", b"", "a Python that is not free-threaded"),
    ],
)
def test_an_extension_must_fit_the_python_and_the_system(here, library, file, content, built_for):
    prefix = installation(here.root, LINUX | {f"site-packages/{file}": content}, library)
    write(prefix, {"bin/python3.14": ""})

    answer = nslint.why("fast", venv=prefix / "bin/python3.14")

    assert answer.imports is (built_for is None)
    assert built_for is None or f"was built for {built_for}" in answer.cause.message


def test_a_standard_module_that_is_written_in_python_must_be_on_the_disk(here):
    prefix = installation(here.root, {"os.py": "", "site-packages/README.txt": ""}, "python3.8")

    assert "came before it" in nslint.why("zoneinfo", venv=prefix).cause.message
    assert "installed without it" in nslint.why("unittest", venv=prefix).cause.message
    assert nslint.why("math", venv=prefix).imports


def test_a_folder_inside_an_archive_is_not_taken_for_empty(here, monkeypatch):
    with zipfile.ZipFile(here.root / "bundle.zip", "w") as archive:
        archive.writestr("lib/acme.py", "")
    monkeypatch.setenv("PYTHONPATH", "bundle.zip/lib")

    assert nslint.why("acme").imports is None


@posix_only
@pytest.mark.parametrize("is_record_kept", [True, False], ids=["file deleted", "pip uninstall"])
def test_what_conda_owns_is_reinstalled_by_conda(here, monkeypatch, is_record_kept):
    files = wheel_files("PyYAML", {"yaml/__init__.py": ""})
    kept = {f"site-packages/{name}": text for name, text in files.items() if is_record_kept and "-info" in name}
    record = {"channel": "conda-forge/linux-64", "files": [f"lib/python3.14/site-packages/{name}" for name in files]}
    records = {"conda-meta/python-3.14.0-0.json": "{}", "conda-meta/pyyaml-1.0-py314_0.json": json.dumps(record)}
    write(installation(here.root, LINUX | kept), records)
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("MAMBA_EXE", raising=False)

    cause = nslint.why("yaml", venv="py").cause

    options = "--yes --prefix ./py --channel conda-forge --force-reinstall --no-deps"
    assert (cause.kind, cause.command) == ("deleted-files", f"conda install {options} pyyaml=1.0=py314_0")


@posix_only
def test_where_the_system_forbids_pip_its_packages_and_the_users_venv_are_kept(here):
    prefix = installation(here.root, LINUX | {"EXTERNALLY-MANAGED": ""})

    command = nslint.why("skimage", venv=prefix).cause.command

    assert command.endswith("--system-site-packages .venv2 && . .venv2/bin/activate && pip install scikit-image")


def test_no_command_installs_a_project_into_a_python_that_it_refuses(here):
    too_new = f'requires-python = ">=3.{sys.version_info[1] + 1}"'
    write(here.root, project("libs/tax", {"tax.py": ""}, tail=too_new))

    cause = nslint.why("tax").cause

    assert cause.command is None
    assert cause.remedy.startswith("use another Python, as tax requires >=3.")


def test_another_python_home_leaves_the_answer_open(here, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", sys.base_prefix)
    assert nslint.why("json").status == here.real_status("json", PYTHONHOME=sys.base_prefix) == 0

    monkeypatch.setenv("PYTHONHOME", str(here.root))
    answer = nslint.why("json")
    assert here.real_status("json", PYTHONHOME=here.root) != 0
    assert (answer.status, answer.notes[-1].split()[0]) == (2, "PYTHONHOME")
