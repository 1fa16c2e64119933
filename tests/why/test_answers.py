"""One small environment for each cause and each part of `sys.path`, against its own interpreter."""

import os
import re
import sys
import sysconfig
from pathlib import Path

import pytest

import nslint
from tests.support.real import make_environment
from tests.support.trees import project, write
from tests.why.support import real_status, run_why

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX layout")
MAKES_MOVES = "import sys\nsys.modules[__name__ + '.moves'] = sys\n"
VERDICT = "imports from|does not import"
LOCK = '[[package]]\nname = "web"\n[metadata]\n'


def cause_of(answer):
    return answer.cause and answer.cause.kind


@pytest.mark.parametrize(
    ("installed", "local", "module", "status", "kind"),
    [
        ({}, {}, "os.path", 0, None),
        ({}, {}, "xml.etree.ElementTree", 0, None),
        ({}, {}, "json.nothing_like_it", 1, "not-found"),
        ({}, {}, "os.getcwd", 1, "not-a-package"),
        ({}, {}, "fcntl" if os.name == "nt" else "winreg", 1, "other-python"),
        ({}, {"random.py": ""}, "tempfile", 1, "shadowed"),
        ({}, {"time.py": ""}, "time", 0, "shadowed"),
        ({}, {"email/ours.py": ""}, "email.ours", 1, "shadowed"),
        ({}, {"src/tool/__init__.py": ""}, "tool", 1, "not-on-path"),
        ({}, {"a.py": "def broken(:\n"}, "a", 1, "broken-module"),
        ({}, {"a.py": "raise ImportError('renamed')\n"}, "a", 1, "broken-module"),
        (
            {},
            {"a.py": "import sys\ntry:\n    import gone\nexcept ImportError:\n    sys.exit(1)\n"},
            "a",
            1,
            "not-found",
        ),
        (
            {},
            {"a.py": "try:\n    from time import clock\nexcept ImportError:\n    pass\nelse:\n    import gone\n"},
            "a",
            0,
            None,
        ),
        (
            {
                "lib/ext.cpython-39-x86_64-linux-gnu.so": "",
                "lib/ext/a.pyi": "",
                "lib/__init__.py": "from .ext import A\n",
            },
            {},
            "lib",
            1,
            "other-python",
        ),
        ({}, {"a.py": "import sys\nif sys.version_info >= (3,):\n    import gone\n"}, "a", 1, "not-found"),
        ({}, {"a.py": "import sys\nif sys.version_info < (3,):\n    import gone\n"}, "a", 0, None),
        ({}, {"a.py": "import sys\nassert sys.version_info < (3,)\n"}, "a", 1, "broken-module"),
        ({}, {"a.py": "from importlib.metadata import version\nVERSION = version('gone')\n"}, "a", 1, "not-installed"),
        ({}, {"requirements.txt": "some-library\n"}, "some_library", 1, "not-installed"),
        ({}, {}, "pkg_resources", 1, "not-installed"),
        ({}, {"a.py": "from . import b\n", "b.py": ""}, "a", 1, "broken-module"),
        ({}, {"a.py": "from b import B\nA = 1\n", "b.py": "from a import A\nB = 1\n"}, "a", 1, "missing-name"),
        ({}, {"a.py": "A = 1\nfrom b import B\n", "b.py": "from a import A\nB = 1\n"}, "a", 0, None),
        ({}, {"a.py": "try:\n    import gone\nexcept ImportError:\n    pass\n"}, "a", 0, None),
        ({}, {"a.py": b"\xef\xbb\xbffrom b import B\r\n", "b.py": b"\xef\xbb\xbfB = 1\r\n"}, "a", 0, None),
        ({}, {"a.py": "from b import B\n", "b.py": "def __getattr__(name):\n    return 1\n"}, "a", 0, None),
        ({"lib/__init__.py": ""}, {"lib.py": ""}, "lib", 0, "shadowed"),
        (
            {"lib/__init__.py": '"""The old name is gone."""\n'},
            {"a.py": "from lib import old\n"},
            "a",
            1,
            "missing-name",
        ),
        ({"lib/__init__.py": "def run(): pass\n"}, {}, "lib.run", 1, "not-a-package"),
        ({"lib/ext.py": "", "lib/ext/cache.py": ""}, {}, "lib.ext.cache", 1, "shadowed"),
        ({"lib.cpython-39-x86_64-linux-gnu.so": ""}, {}, "lib", 1, "other-python"),
        ({"lib.py": MAKES_MOVES}, {}, "lib.moves", 0, None),
        ({"lib.py": "", "x.pth": "import os; os.environ.get('X')\n"}, {}, "nothing_like_it", 1, "not-found"),
    ],
)
def test_the_status_is_the_interpreters(here, installed, local, module, status, kind):
    here.install("some-dist", installed)
    write(here.root, local)

    answer = nslint.why(module)

    assert (answer.status, cause_of(answer)) == (status, kind)
    assert here.real_status(module) == status


def test_a_helper_that_extends_the_path_is_found_by_its_absolute_name(here):
    helper = "import os, sys\ndef extend():\n    sys.modules['acme'].__path__.append(os.path.abspath('more/acme'))\n"
    init = "from acme.plugins import extend\nextend()\n"
    write(here.root, {"acme/__init__.py": init, "acme/plugins.py": helper, "more/acme/tax.py": ""})

    assert here.real_status("acme.tax") == 0
    assert nslint.why("acme.tax").imports is None


def test_a_misspelt_name_gets_a_suggestion(here):
    write(here.root, {"a.py": "class Invoice: ...\n"})
    assert nslint.why("from a import Invoce").cause.message == "a.py defines no Invoce; did you mean Invoice?"


def test_a_statement_that_imports_a_file_by_its_whole_name(here):
    answer = nslint.why("import nothing_like_it.py")
    assert (answer.status, cause_of(answer)) == (here.real_status("nothing_like_it.py"), "misspelling")


def test_an_old_file_far_down_is_parsed_unless_this_python_has_compiled_it(here):
    write(here.root, {"a.py": "import b, c\n", "b.py": "B = 1\n" * 50_000, "c.py": "C = 1\n"})
    assert real_status(here.python, here.root, "-m", "compileall", "-q", "c.py") == 0
    write(here.root, {"c.py": "C = = 1\n"})
    os.utime(here.root / "c.py", (0, 0))

    assert (nslint.why("a").status, nslint.why("a").cause.path) == (here.real_status("a"), "c.py")


def test_what_may_fail_all_the_same_is_said(here):
    write(here.root, {"a.py": "from datetime import date, TOMORROW\n"})
    unseen, inactive = nslint.why("a").notes
    assert unseen == "Only running it would show whether this Python has datetime.TOMORROW."
    assert "Activate .venv" in inactive


@pytest.mark.parametrize(
    ("installed", "local", "module", "named"),
    [
        ({"x.pth": "import sys; sys.path.append('far' + 'away')\n"}, {}, "gone", "x.pth:1"),
        ({"sitecustomize.py": "import sys\nsys.path.append('x')\n"}, {}, "gone", "sitecustomize.py:2"),
        ({"lib.py": MAKES_MOVES}, {}, "lib.other", "lib.py"),
        ({}, {"a.py": "import sys\nsys.path.insert(0, sys.argv[0])\nimport gone\n"}, "a", "a.py"),
        ({"lib.py": "import csv\n"}, {"csv.py": ""}, "lib", "lib.py"),
    ],
)
def test_what_only_running_code_would_tell(here, installed, local, module, named):
    here.install("some-dist", installed)
    write(here.root, local)

    answer = nslint.why(module)

    assert (answer.imports, answer.status) == (None, 2)
    assert named in answer.notes[0]


def test_a_script_gets_its_own_folder_and_not_the_working_directory(here):
    write(here.root, {"tool.py": "", "scripts/helper.py": "", "scripts/run.py": "import helper\nimport tool\n"})

    assert nslint.why("tool").status == nslint.why("helper", script="scripts/run.py").status == 0
    answer = nslint.why("tool", script="scripts/run.py")
    assert answer.status == real_status(here.python, here.root, "scripts/run.py") == 1
    assert (cause_of(answer), answer.cause.path) == ("not-on-path", "tool.py")


@pytest.mark.parametrize(("extra", "stated_by"), [("", "lib requires"), ("; extra == 'fast'", "lib[fast] requires")])
def test_a_missing_requirement_is_named_with_its_version(here, extra, stated_by):
    here.install("lib", {"lib.py": "import yaml\n"}, f"Requires-Dist: PyYAML>=6{extra}\n")

    cause = nslint.why("lib").cause

    assert cause.message.startswith(stated_by)
    assert "PyYAML>=6" in cause.command


def test_a_deleted_file_that_its_own_package_imports(here):
    here.install("lib", {"lib/__init__.py": "from . import part\n", "lib/part.py": ""})
    (here.site / "lib/part.py").unlink()

    answer = nslint.why("lib")

    assert (answer.status, cause_of(answer)) == (here.real_status("lib"), "deleted-files")


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n'}, "install -e ./libs/web -e ./libs/core"),
        ({"poetry.lock": LOCK + 'lock-version = "2.1"'}, "poetry lock && poetry install --no-root"),
        ({"poetry.lock": LOCK + 'lock-version = "2.0"'}, "install -e ./libs/web -e ./libs/core"),
        ({"pdm.lock": LOCK}, "pdm sync --no-self"),
        ({"poetry.lock": ""}, "install -e ./libs/web -e ./libs/core"),
    ],
)
def test_the_repositorys_tool_is_named_only_where_it_takes_nothing_away(here, files, command):
    write(
        here.root,
        files | project("libs/web", {"acme/web.py": ""}, ["core"]) | project("libs/core", {"acme/core.py": ""}),
    )

    assert nslint.why("acme.web").cause.command.endswith(command)


def test_the_order_in_which_an_environment_is_chosen(here, monkeypatch):
    make_environment(here.root / "active")
    here.install("lib", {"lib.py": ""})
    monkeypatch.chdir(write(here.root / "below", {"notes.txt": ""}))
    assert (nslint.why("lib").status, nslint.why("lib").environment.chosen_by) == (0, ".venv")

    monkeypatch.setenv("VIRTUAL_ENV", str(here.root / "active"))
    answer = nslint.why("lib")
    assert (answer.status, answer.environment.chosen_by, cause_of(answer)) == (1, "VIRTUAL_ENV", "other-environment")
    assert nslint.why("lib", venv=here.python).status == 0

    monkeypatch.delenv("VIRTUAL_ENV")
    monkeypatch.setenv("PATH", str((here.root / ".venv").rename(here.root / "moved") / here.python.parent.name))
    assert (nslint.why("lib").status, nslint.why("lib").environment.chosen_by) == (0, "PATH")


@posix_only
def test_pyenvs_choice_is_followed(here, monkeypatch):
    (here.root / ".venv").rename(here.root / "unused")
    versions = {
        f"pyenv/versions/3.12.{n}/lib/python3.12/{name}": ""
        for n in (9, 10)
        for name in ("os.py", "site-packages/a.py")
    }
    write(here.root, versions | {"pyenv/shims/python": "#!/bin/sh\n", ".python-version": "3.12\r\n"})
    (here.root / "pyenv/shims/python").chmod(0o755)
    monkeypatch.setenv("PATH", str(here.root / "pyenv/shims"))

    assert nslint.why("a").origin == "pyenv/versions/3.12.10/lib/python3.12/site-packages/a.py"


@posix_only
@pytest.mark.parametrize(
    "python", [Path(sysconfig.get_config_var("BINDIR") or "", "python3"), Path("/usr/bin/python3")]
)
def test_an_installation_with_its_users_packages(here, monkeypatch, python):
    if not python.exists() or (sys.platform == "darwin" and python.parent == Path("/usr/bin")):
        pytest.skip("this machine has no such Python")
    variables = {"PYTHONUSERBASE": str(here.root / "user")}
    make = "import os, site; os.makedirs(site.USER_SITE); open(site.USER_SITE + '/mine.py', 'w').close()"
    assert real_status(python, here.root, "-c", make, **variables) == 0
    monkeypatch.setenv("PYTHONUSERBASE", variables["PYTHONUSERBASE"])

    for module in ("mine", "pip", "sqlite3", "tkinter", "ensurepip", "math", "apt_pkg"):
        expected = real_status(python, here.root, "-c", f"import {module}", **variables)
        assert nslint.why(module, venv=python).status == expected, module
    assert nslint.why("mine").status == here.real_status("mine", **variables) == 1
    monkeypatch.setenv("PYTHONNOUSERSITE", "1")
    assert nslint.why("mine", venv=python).status == 1


def test_the_text_is_the_verdict_the_cause_and_the_remedy(here):
    here.install("lib", {"lib/part.py": ""})
    write(here.root, {"lib.py": "", "a.py": "import os\nimport lib.part\n"})
    site = here.site.relative_to(here.root).as_posix()

    done = run_why(here.root, "a")

    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "a does not import.",
        "  where:  a.py:2 imports lib.part",
        f"  cause:  lib.py, in the working directory, hides {site}/lib/part.py",
        "  fix:    rename or move lib.py",
        "  python: {}.{} in .venv (the nearest .venv)".format(*sys.version_info),
    ]
    verbose = [" ".join(line.split()) for line in run_why(here.root, "a", "--verbose").stdout.splitlines()]
    assert {"1 . from the working directory", "wins lib.py a single file"} < set(verbose)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["a", "--script", "gone.py"], "no such file"), (["a", "--venv", "gone"], "no such folder"), ([""], "name")],
)
def test_bad_input_is_status_2(tmp_path, arguments, complaint):
    done = run_why(tmp_path, *arguments)

    assert done.returncode == 2
    assert complaint in done.stderr


def test_explain_says_what_it_leaves_out_and_what_it_knows(here):
    here.install("lib", {"lib/part.py": "", "inner.py": "import nothing_like_it\n"})
    write(here.root, {"old/lib/__init__.py": ""} | project("libs/tax", {"acme/tax.py": ""}))

    done = run_why(here.root, "lib.part", "inner", "acme.tax", "--venv", ".venv", command="explain", PYTHONPATH="old")

    assert done.returncode == 0
    assert "old/lib/__init__.py, which is on PYTHONPATH" in done.stdout
    assert "See `nslint why lib.part --venv .venv`" in done.stdout
    verdicts = [line.split(". ")[0].strip() for line in done.stdout.splitlines() if re.search(VERDICT, line)]
    assert verdicts[0].startswith("=> lib.part imports from")
    assert verdicts[1:] == ["=> inner does not import", "=> acme.tax does not import"]
    assert "inner.py:1 imports nothing_like_it" in done.stdout
    assert "=> acme.tax does not import. The cause: tax (libs/tax) has it, but is not installed" in done.stdout
