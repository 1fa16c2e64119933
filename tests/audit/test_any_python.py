"""What `--venv` takes besides a venv, stacks of them, and what only the environment's own Python could read."""

import json
import locale
import os

import pytest

import nslint
from tests.audit.support import findings, origins, summary, wheel_files, written_environment
from tests.support.trees import nslint as run_nslint
from tests.support.trees import write

LIBRARY = "lib/python3.12"
DEBIAN = {f"{LIBRARY}/os.py": "", f"{LIBRARY}/site.py": "'dist-packages'", "bin/python3.12": ""}


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def below(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def editable(name, project, files):
    origin = json.dumps({"url": project.as_uri(), "dir_info": {"editable": True}})
    return wheel_files(name, files | {f"{name}-1.0.dist-info/direct_url.json": origin})


@pytest.mark.parametrize(
    ("given", "site", "others"),
    [
        ("p", f"p/{LIBRARY}/site-packages", {f"p/{LIBRARY}/os.py": ""}),
        ("p/bin/python3.12", f"p/{LIBRARY}/site-packages", {f"p/{LIBRARY}/os.py": "", "p/bin/python3.12": ""}),
        ("p/python.exe", "p/Lib/site-packages", below("p", {"Lib/os.py": "", "python.exe": "", "python312.dll": ""})),
        ("p", "p/lib/python3/dist-packages", below("p", DEBIAN | {f"{LIBRARY}/site-packages/a.py": ""})),
        (
            "image",
            f"image/usr/local/{LIBRARY}/dist-packages",
            below("image/usr", DEBIAN | {"lib/python3/dist-packages/a.py": ""}),
        ),
        (f"u/{LIBRARY}/site-packages", f"u/{LIBRARY}/site-packages", {}),
        ("target", "target", {}),
        ("layer", "layer/python", {}),
    ],
)
def test_what_is_taken_for_an_environment(tmp_path, given, site, others):
    write(tmp_path, others | below(site, wheel_files("a", {"a.py": ""})))

    assert nslint.explain("a", venv=given).modules[0].origin == f"{site}/a.py"


def test_stacked_folders_are_searched_in_their_order(tmp_path):
    write(tmp_path / "one", wheel_files("a", {"acme/a.py": "", "both.py": "A = 1\n", "ignored.pth": "../far\n"}))
    write(tmp_path / "two", wheel_files("b", {"acme/b.py": "", "both.py": "B = 1\n"}))
    write(tmp_path, {"far/c.py": ""})

    found = origins(tmp_path, "acme.a", "acme.b", "both", "c", "--venv", "two", "--venv", "one")
    assert found == {"acme.a": "one/acme/a.py", "acme.b": "two/acme/b.py", "both": "two/both.py", "c": None}

    write(tmp_path / "two", wheel_files("b", {"acme/b.py": "", "both.py": "A = 1\n", "acme/__init__.py": ""}))
    [finding] = findings(tmp_path, "--venv", "one", "--venv", "two")
    assert (finding["path"], finding["severity"]) == ("two/acme/__init__.py", "error")
    assert [claim["module"] for claim in finding["hidden"]] == ["acme.a"]


def test_folders_of_two_pythons_cannot_be_stacked(tmp_path):
    write(tmp_path, {"a/lib/python3.11/site-packages/a.py": "", "b/lib/python3.12/site-packages/b.py": ""})
    done = run_nslint(tmp_path, "check", "--venv", "a", "--venv", "b")

    assert done.returncode == 2
    assert "a is for Python 3.11 and b for 3.12" in done.stderr


@pytest.mark.parametrize("is_harmful", [False, True])
def test_the_systems_older_copy_counts_only_where_it_wins(tmp_path, is_harmful):
    old = {"kits/plot.py": "AGE = 'old'\n"} | ({"kits/__init__.py": ""} if is_harmful else {})
    write(tmp_path / "base" / LIBRARY, {"os.py": ""} | below("site-packages", wheel_files("plot", old)))
    settings = f"3.12.8\nhome = {tmp_path / 'base/bin'}\ninclude-system-site-packages = true"
    written_environment(tmp_path, wheel_files("plot", {"kits/plot.py": "AGE = 'new'\n"}), settings)

    culprits = [finding.path for finding in nslint.check(venv="env").findings]

    assert culprits == ([f"base/{LIBRARY}/site-packages/kits/__init__.py"] if is_harmful else [])


def accented_environment(root, version, encoding, site="Lib/site-packages"):
    write(root, {"Zoë/src/a.py": ""})
    files = editable("a", root / "Zoë", {"a.pth": ""}) | {"a.pth": f"{root / 'Zoë/src'}\r\n".encode(encoding)}
    written_environment(root, files, version, site)
    return [(finding.rule, finding.message) for finding in nslint.check(venv="env").findings]


@pytest.mark.skipif(os.name == "nt", reason="on Windows the code page is known")
@pytest.mark.parametrize(
    ("version", "encoding", "is_known"),
    [("3.11.9", "cp1252", False), ("3.11.9", "utf-8", False), ("3.13.0", "cp1252", False), ("3.13.0", "utf-8", True)],
)
def test_the_code_page_of_another_machine_is_not_guessed(tmp_path, version, encoding, is_known):
    found = accented_environment(tmp_path, version, encoding)

    assert [(rule, "code page" in message) for rule, message in found] == ([] if is_known else [("undetermined", True)])
    assert nslint.why("a", venv="env").imports is (True if is_known else None)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_pth_file_is_read_in_the_locales_encoding(tmp_path, monkeypatch, encoding):
    for name in ("getencoding", "getpreferredencoding"):  # few machines have such a locale installed
        monkeypatch.setattr(locale, name, lambda **_: "cp1252", raising=False)
    site = "Lib/site-packages" if os.name == "nt" else "lib/python3.11/site-packages"

    found = accented_environment(tmp_path, "3.11.9", encoding, site)

    if encoding == "cp1252":
        assert found == []
    else:
        assert any("reads it as cp1252" in message for _, message in found)
        assert "broken-install" not in dict(found)


def test_a_relative_entry_of_setuptools_finder_is_not_stale(tmp_path):
    write(tmp_path, {"tax/acme/tax/__init__.py": ""})
    mapping = {"acme.tax": str(tmp_path / "tax/acme/tax"), "acme": "acme"}
    finder = f"MAPPING = {mapping!r}\nNAMESPACES = {{'acme': []}}\nPATH_PLACEHOLDER = 'tax' + '.__path_hook__'\n"
    files = {"_finder.py": finder, "tax.pth": "import _finder; _finder.install()"}
    written_environment(tmp_path, editable("tax", tmp_path / "tax", files))

    assert nslint.check(venv="env").findings == ()


@pytest.mark.parametrize(("folders", "rules"), [(["one", "tests"], []), (["one", "two"], ["undetermined"])])
def test_an_editable_install_whose_modules_cannot_be_told(tmp_path, folders, rules):
    write(tmp_path / "project", {f"{folder}/module.py": "" for folder in folders})
    written_environment(tmp_path, editable("plugin", tmp_path / "project", {"a.pth": f"{tmp_path / 'project'}\n"}))

    assert [finding.rule for finding in nslint.check(venv="env").findings] == rules


def test_a_dependencys_tests_are_reported(tmp_path):
    written_environment(tmp_path, wheel_files("a", {"a.py": "", "tests/__init__.py": "", "docs/conf.py": ""}))

    assert summary(tmp_path, "--venv", "env") == [
        ("stray-top-level", "warning", f"env/{LIBRARY}/site-packages/tests/__init__.py")
    ]


@pytest.mark.parametrize("suffix", ["abi3-x86_64-linux-gnu.so", "abi3t-x86_64-linux-gnu.so", "abi3t.so"])
def test_the_extension_suffixes_of_python_3_15(tmp_path, suffix):
    written_environment(tmp_path, wheel_files("a", {f"a.{suffix}": ""}), "3.15.1", "lib/python3.15/site-packages")

    assert nslint.explain("a", venv="env").modules[0].origin == f"env/lib/python3.15/site-packages/a.{suffix}"
