import codecs
import re
import subprocess
import sys

import pytest

from nslint.environments import pip
from nslint.environments.requirements_file import read_lines
from nslint.model.errors import NslintError
from tests.environments.support import OFFLINE, environments_of, installed, modes, part
from tests.support.real import make_environment
from tests.support.trees import nslint_json, pyproject, write

PARTS = {
    **part("libs/a", ["z"], '[project.optional-dependencies]\nmore = ["b"]\n'),
    **part("libs/b"),
    **part("libs/c"),
    **part("libs/z"),
}


def plan_of(root, text):
    return modes(environments_of(write(root, PARTS | {"requirements.txt": text}))["requirements.txt"])


def test_plan_and_order_are_pips(tmp_path):
    files = {
        "requirements/dev.txt": "# tools\n-r base.txt\n--edit=libs/c  # odd\n./old ; python_version < '3'\n",
        "requirements/base.txt": "-e \\\n  ./libs/a[more]\nlibs/z\n./libs/b\n",
    }
    root = write(tmp_path / "repository", PARTS | part("old") | files)
    environment = environments_of(root)["requirements/dev.txt"]
    command = [sys.executable, "-m", "pip", "--python", make_environment(tmp_path / "venv"), "install"]
    options = ["--no-index", "--no-build-isolation", "--no-cache-dir", "-r", "requirements/dev.txt"]
    done = subprocess.run([*command, *options], cwd=root, env=OFFLINE, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert modes(environment) == installed(tmp_path / "venv", root)
    order = re.search("Installing collected packages: (.*)", done.stdout)[1].split(", ")
    assert [folder for _, folder in environment.plan] == [f"libs/{name}" for name in order]


TEXT = "# café\n-e libs/b\n./libs/c\n"


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n"),
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        ("# coding: latin-1\n" + TEXT).encode("latin-1"),
        "-e ${PWD}/libs/b\nc @ file://${PWD}/libs/c\n-e git+https://${NSLINT_UNSET}@example.invalid/x#egg=x",
        "-e\tlibs/b\n\t./libs/c/\t# wheel",
        "-elibs/b\nc @ file:libs/c",
        "--editable 'libs/b'\nc @ ./libs/c \\\n --hash=sha256:00",
        "-e file:./libs/b#egg=b\n# not continued \\\n.\\libs\\c",
        "-e libs/b\n./libs/c\n-r requirements.txt\n-c constraints.txt\n--index-url https://example.invalid/simple\nrequests",
    ],
)
def test_file_as_people_save_it(tmp_path, saved):
    assert plan_of(tmp_path, saved) == {"libs/b": "editable", "libs/c": "wheel"}


def test_siblings_by_name_come_as_wheels(tmp_path):
    assert plan_of(tmp_path, "-e libs/a\nc==1.0") == {"libs/a": "editable", "libs/z": "wheel", "libs/c": "wheel"}


def test_editable_mode(tmp_path):
    write(tmp_path, {"flat/pyproject.toml": pyproject("flat", "setuptools"), "flat/flat.py": ""})
    assert plan_of(tmp_path, "-e flat --config-settings editable_mode=compat") == {"flat": "compat"}


def test_paths_start_where_they_make_sense(tmp_path):
    files = {
        "libs/b/dev_requirements.txt": "-e .\n../c",
        "docs/requirements.txt": "sphinx\nb",
        "ci/deps.txt": "-e libs/z",
    }
    environments = environments_of(write(tmp_path, PARTS | files))
    assert {name: modes(environment) for name, environment in environments.items()} == {
        "libs/b/dev_requirements.txt": {"libs/b": "editable", "libs/c": "wheel"}
    }
    assert modes(environments.named("./ci/deps.txt")) == {"libs/z": "editable"}
    with pytest.raises(NslintError, match="installs no folder"):
        environments.named("docs/requirements.txt")


def test_file_of_a_sample_is_used_only_by_name(tmp_path):
    files = part("examples/x") | {"examples/x/requirements.txt": "-e ../../libs/b\n../../libs/c"}
    environments = environments_of(write(tmp_path, PARTS | files))
    assert list(environments) == []
    assert len(environments.named("examples/x/requirements.txt").plan) == 2


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("-e libs/b\n-r ../outside.txt", 2, "includes ../outside.txt"),
        ("-e libs/b\n\n-e 'libs/c", 3, "no closing quotation"),
        ("-e libs/café".encode("cp1252"), 1, "not UTF-8"),
        ("-e ${NSLINT_UNSET}/libs/b", 1, "variable NSLINT_UNSET, which is not set"),
        ("${NSLINT_UNSET}/libs/b", 1, "variable NSLINT_UNSET, which is not set"),
        ("./libs/c\n-r ${NSLINT_UNSET}/more.txt", 2, "variable NSLINT_UNSET, which is not set"),
    ],
)
def test_file_that_cannot_be_read_is_a_doubt(tmp_path, text, line, cause):
    environments = environments_of(write(tmp_path, PARTS | {"requirements.txt": text}))
    assert list(environments) == []
    [doubt] = environments.doubts
    assert (doubt.path, doubt.line) == ("requirements.txt", line)
    assert cause in doubt.reason
    with pytest.raises(NslintError, match=re.escape(cause)):
        environments.named("requirements.txt")


@pytest.mark.parametrize(
    "text",
    [
        "You need:\n- a machine that's fast\n",
        '-really "fast\n-e.g. Linux',
        "Run pip install -e libs/b",
        b"\x00\xff\xd8",
    ],
)
def test_text_that_is_not_for_pip_is_passed_over(tmp_path, text):
    environments = environments_of(write(tmp_path, PARTS | {"docs/system-requirements.txt": text}))
    assert (list(environments), environments.doubts) == ([], ())


def test_variables_are_expanded(tmp_path, monkeypatch):
    monkeypatch.setenv("CHECKOUT", tmp_path.resolve().as_posix())
    monkeypatch.setenv("PART", "c")
    write(tmp_path, {"ci/one.txt": "-e ${CHECKOUT}/libs/b", "ci/two.txt": "./libs/${PART}"})
    assert plan_of(tmp_path, "-r ${PWD}/ci/one.txt\n-r ${CHECKOUT}/ci/two.txt") == {
        "libs/b": "editable",
        "libs/c": "wheel",
    }


def test_value_of_a_variable_is_never_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("HIDDEN", "swordfish")
    [doubt] = environments_of(write(tmp_path, PARTS | {"requirements.txt": "-r ${HIDDEN}/more.txt"})).doubts
    assert "${HIDDEN}/more.txt" in doubt.reason
    assert "swordfish" not in doubt.reason


def test_name_with_backslashes(tmp_path):
    files = {"requirements/dev.txt": "-e libs/b", "libs/c/uv.lock": ""}
    environments = environments_of(write(tmp_path, PARTS | files))
    assert environments.named(".\\requirements\\dev.txt") == environments["requirements/dev.txt"]
    assert environments.named("uv:libs\\c\\") == environments["uv:libs/c"]


def test_shared_file_is_parsed_once(tmp_path, monkeypatch):
    files = {f"libs/{name}/requirements.txt": "-r ../../pins.txt\n-e ." for name in "bcz"}
    root = write(tmp_path, PARTS | files | {"pins.txt": "outside==1"})
    parsed = []
    monkeypatch.setattr(pip, "read_lines", lambda data: parsed.append(data) or read_lines(data))
    environments = environments_of(root)
    assert environments.doubts == ()
    assert [len(environment.plan) for environment in environments.values()] == [1, 1, 1]
    assert parsed.count(b"outside==1") == 1


def test_broken_file_that_many_include_is_one_doubt(tmp_path):
    files = {f"libs/{name}/requirements.txt": "-r ../../pins.txt\n-e ." for name in "bcz"}
    environments = environments_of(write(tmp_path, PARTS | files | {"pins.txt": "-r gone.txt"}))
    assert [doubt.path for doubt in environments.doubts] == ["pins.txt"]
    assert list(environments) == []


def test_files_that_ask_for_the_same_are_one_install_and_each_is_named(tmp_path):
    shared = {"all.txt": "-e libs/b\n-e libs/c\n", "libs/c/src/acme/__init__.py": ""}
    same = {f"libs/{name}/requirements.txt": "-r ../../all.txt\n" for name in "ab"}
    same["libs/c/requirements.txt"] = "-e ../b\n-e .\n"
    root = write(tmp_path, PARTS | shared | same | {"libs/z/requirements.txt": "-e ../b\n-e .\n"})
    environments = environments_of(root)

    assert len({id(environments[name].plan) for name in same}) == 1
    assert modes(environments["libs/z/requirements.txt"]) == {"libs/b": "editable", "libs/z": "editable"}
    (finding,) = nslint_json(root, "check")["findings"]
    assert finding["environments"] == list(same)
