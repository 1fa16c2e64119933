"""Layouts, old tools' files and bad input, in environments that are written out by hand."""

import json

import pytest

from tests.audit.support import findings, origins, summary, wheel_files, written_environment
from tests.discovery.hostile import capped
from tests.support.trees import nslint, write

SITE = "env/lib/python3.12/site-packages"
VENV = ("--venv", "env")


def editable_install(name, project, files):
    origin = json.dumps({"url": project.as_uri(), "dir_info": {"editable": True}})
    return wheel_files(name, files | {f"{name}-1.0.dist-info/direct_url.json": origin})


def old_finder(name, folder):
    tables = f"MAPPING = {{{name!r}: {str(folder)!r}}}\nNAMESPACES = {{}}\n"
    return tables + "PATH_PLACEHOLDER = '__editable__.a-1.0.finder' + \".__path_hook__\"\nraise SystemExit\n"


@pytest.mark.parametrize(
    ("marker", "site"),
    [
        ({"pyvenv.cfg": "\ufeffhome = C:\\Python312\r\nversion = 3.12.1\r\n"}, "Lib/site-packages"),
        (
            {"pyvenv.cfg": "version_info = 3.13\n", "lib/python3.12/site-packages/a.py": ""},
            "lib/python3.13t/site-packages",
        ),
        ({"pyvenv.cfg": "home = /usr/bin\n"}, "lib/pypy3.10/site-packages"),
        ({"conda-meta/python-3.12.1-h1_0.json": "{}", "lib/python3.1/site-packages/a.py": ""}, SITE[4:]),
    ],
)
def test_layouts(tmp_path, marker, site):
    write(tmp_path / "env", marker | {f"{site}/a.py": ""})
    assert origins(tmp_path, "a", *VENV) == {"a": f"env/{site}/a.py"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "no such folder"), ({"env/a.py": ""}, "pyvenv.cfg"), ({"env/pyvenv.cfg": "version = 3.12"}, "site-packages")],
)
def test_what_is_no_environment_is_refused(tmp_path, files, cause):
    done = nslint(write(tmp_path, files), "check", *VENV)
    assert done.returncode == 2
    assert cause in done.stderr


def test_system_packages_are_mentioned(tmp_path):
    written_environment(tmp_path, wheel_files("a", {"a.py": ""}), "3.12.8\ninclude-system-site-packages = true")
    assert summary(tmp_path, *VENV) == [("undetermined", "warning", "env/pyvenv.cfg")]


def test_conda_has_the_last_word_on_what_it_installed(tmp_path):
    files = wheel_files("a", {"a/__init__.py": "", "a/dropped.py": "", "a/deleted.py": ""})
    del files["a/dropped.py"]
    listed = json.dumps({"files": [f"{SITE[4:]}/{path}" for path in files]})
    del files["a/deleted.py"]
    write(tmp_path / "env/conda-meta", {"python-3.12.8-h1_0.json": "{}", "a-1.0-py_0.json": listed})
    write(tmp_path / SITE, files)
    [found] = findings(tmp_path, *VENV)
    assert found["message"] == "a has lost 1 module"


def test_easy_install_lines_keep_their_order_and_their_owners(tmp_path):
    write(tmp_path, {"z/ns/__init__.py": "", "z/ns/z.py": "", "a/ns/__init__.py": "", "a/ns/a.py": ""})
    files = {"easy-install.pth": "".join(f"{tmp_path / name}\n" for name in ("z", "a", "gone"))}
    files |= {f"ns-{name}.egg-link": f"{tmp_path / name}\n." for name in ("z", "a", "gone")}
    written_environment(tmp_path, files)
    assert origins(tmp_path, "ns.z", "ns.a", *VENV) == {"ns.z": "z/ns/z.py", "ns.a": None}
    found = findings(tmp_path, *VENV)
    assert {(claim["module"], claim["distribution"]) for finding in found for claim in finding["hidden"]} == {
        ("ns.a", "a")
    }
    assert [finding["path"] for finding in found if finding["rule"] == "broken-install"] == [f"{SITE}/ns-gone.egg-link"]


@pytest.mark.parametrize("listing", [{"installed-files.txt": "../ns/__init__.py\n"}, {"top_level.txt": "ns\n"}])
def test_egg_info_names_the_owner(tmp_path, listing):
    write(tmp_path, {"b/src/ns/b.py": ""})
    egg = {f"old-1.0.egg-info/{name}": text for name, text in (listing | {"PKG-INFO": "Name: old\n"}).items()}
    others = editable_install("b", tmp_path / "b", {"b.pth": str(tmp_path / "b/src")})
    written_environment(tmp_path, egg | others | {"ns/__init__.py": ""})
    [found] = findings(tmp_path, *VENV)
    assert (found["path"], found["distribution"]) == (f"{SITE}/ns/__init__.py", f"{SITE}/old-1.0.egg-info")


def test_a_file_that_nobody_owns_is_a_culprit_too(tmp_path):
    write(tmp_path, {"b/src/ns/b.py": ""})
    files = editable_install("b", tmp_path / "b", {"b.pth": str(tmp_path / "b/src")})
    written_environment(tmp_path, files | {"ns/__init__.py": ""})
    assert summary(tmp_path, *VENV) == [("stray-init", "error", f"{SITE}/ns/__init__.py")]


@pytest.mark.parametrize(
    ("version", "name", "line", "is_found"),
    [
        ("3.12.8", "a.pth", "import finder; finder.install()", True),
        ("3.12.8", "a.pth", "\ufeffimport finder; finder.install()\r\n", True),
        ("3.12.1", "a.pth", "\ufeffimport finder; finder.install()\r\n", False),
        ("3.12.1", ".a.pth", "import finder; finder.install()", True),
        ("3.12.8", ".a.pth", "import finder; finder.install()", False),
        ("3.14.0", "a.start", "finder:install", False),
        ("3.15.0", "a.start", "finder:install", True),
        ("3.15.0", "a.pth", "  import finder; finder.install()", True),
        ("3.15.0", "empty.pth", "import finder; finder.install()", False),
    ],
)
def test_which_start_up_files_each_python_runs(tmp_path, version, name, line, is_found):
    write(tmp_path, {"project/a/__init__.py": ""})
    files = {name: line, "empty.start": "", "finder.py": old_finder("a", tmp_path / "project/a")}
    written_environment(tmp_path, files, version, "Lib/site-packages")
    assert origins(tmp_path, "a", *VENV) == {"a": "project/a/__init__.py" if is_found else None}


def test_only_unknown_start_up_lines_are_reported_and_none_runs(tmp_path):
    lines = "import _virtualenv\n# note\nimport os; os.mkdir('ran')\nimport sys, coverage; sys.path.reverse()\n"
    written_environment(tmp_path, wheel_files("a", {"a.pth": lines}))
    found = findings(tmp_path, *VENV)
    assert [(finding["rule"], finding["line"]) for finding in found] == [("undetermined", 3), ("undetermined", 4)]
    assert not (tmp_path / "ran").exists()


def test_an_extension_for_another_python_is_not_loaded(tmp_path):
    written_environment(tmp_path, wheel_files("a", {"a.py": "", "a.cpython-310-x86_64-linux-gnu.so": ""}))
    assert origins(tmp_path, "a", *VENV) == {"a": f"{SITE}/a.py"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("RECORD", "a.py,,\nb.py\n", "a path, a hash and a size"),
        ("RECORD", b"\xff\xfea", "UTF-8"),
        ("METADATA", "", "no Name"),
        ("direct_url.json", "{", "not valid JSON"),
    ],
)
def test_a_broken_file_is_named_and_the_rest_is_read(tmp_path, name, content, cause):
    written_environment(tmp_path, wheel_files("a", {"a.py": ""}) | {f"a-1.0.dist-info/{name}": content})
    [found] = findings(tmp_path, *VENV)
    assert (found["rule"], found["path"]) == ("undetermined", f"{SITE}/a-1.0.dist-info/{name}")
    assert cause in json.dumps(found)
    assert origins(tmp_path, "a", *VENV) == {"a": f"{SITE}/a.py"}


def test_clashing_tests_and_trimmed_ones_are_only_warnings(tmp_path):
    first = wheel_files("a", {"a/__init__.py": "", "a/tests/test_a.py": "", "tests/conftest.py": "A = 1\n"})
    del first["a/tests/test_a.py"]
    written_environment(tmp_path, first | wheel_files("b", {"b.py": "", "tests/conftest.py": "B = 1\n"}))
    assert summary(tmp_path, *VENV) == [
        ("broken-install", "warning", f"{SITE}/a-1.0.dist-info/RECORD"),
        ("broken-install", "warning", f"{SITE}/tests/conftest.py"),
        ("stray-top-level", "warning", f"{SITE}/a-1.0.dist-info/RECORD"),
        ("stray-top-level", "warning", f"{SITE}/b-1.0.dist-info/RECORD"),
    ]


def test_link_loops_end(tmp_path):
    written_environment(tmp_path, wheel_files("a", {"a/b.py": ""}))
    (tmp_path / SITE / "a/again").symlink_to(".")
    (tmp_path / SITE / "a/itself").symlink_to("itself")
    assert origins(tmp_path, "a.b", *VENV) == {"a.b": f"{SITE}/a/b.py"}
    assert summary(tmp_path, *VENV) == []


def multiplying_links(folder):
    """Thirty folders that stand for a billion."""
    for number in range(30):
        write(folder, {f"d{number}/m.py": ""})
        for name in "xy":
            (folder / f"d{number}/{name}").symlink_to(f"../d{number + 1}")


def test_an_editable_that_points_at_too_much_is_refused_alone(tmp_path):
    multiplying_links(tmp_path / "project/src")
    install = editable_install("a", tmp_path / "project", {"a.pth": f"{tmp_path / 'project/src'}\n"})
    [found] = capped_findings(written_environment(tmp_path, install))
    assert (found["rule"], found["path"]) == ("undetermined", f"{SITE}/a-1.0.dist-info")
    assert "which is the limit" in found["message"]


def test_links_that_multiply_in_site_packages_are_refused(tmp_path):
    multiplying_links(written_environment(tmp_path, wheel_files("a", {"a.py": ""})) / SITE)
    done = capped(tmp_path, "check", *VENV, statuses=[2])
    assert b"which is the limit" in done.stderr


def capped_findings(root):
    return json.loads(capped(root, "check", *VENV, "--format", "json").stdout)["findings"]
