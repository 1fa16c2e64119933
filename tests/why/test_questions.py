"""`why` takes what people have at hand. The tracebacks are those of a real interpreter."""

import subprocess
import sys

import pytest

import nslint
from tests.support.trees import project, write
from tests.why.support import run_why, shell_variables, why

TAX = {"acme/tax.py": "RATE = 19\n"}


def output_of(here, *arguments, python=None):
    words = [python or here.python, *arguments]
    done = subprocess.run(words, cwd=here.root, env=shell_variables(), capture_output=True, text=True)
    assert done.returncode != 0
    return done.stdout + done.stderr


def summary(answer):
    return answer.status, answer.module, answer.names, answer.cause and answer.cause.kind


@pytest.mark.parametrize(
    ("text", "status", "module", "names"),
    [
        ("'acme.tax'", 0, "acme.tax", ()),
        ("`acme.tax`\r\n", 0, "acme.tax", ()),
        ("import acme.tax as tax", 0, "acme.tax", ()),
        ("    import os, acme.gone, sys", 1, "acme.gone", ()),
        (">>> from acme.tax import RATE", 0, "acme.tax", ("RATE",)),
        ("from acme.tax import (\n    RATE,\n    RATES,\n)", 1, "acme.tax", ("RATE", "RATES")),
        ("from acme.tax import *", 0, "acme.tax", ()),
        ("from math import nothing_like_it", 2, "math", ("nothing_like_it",)),
        ("acme.tax:RATE", 0, "acme.tax", ("RATE",)),
        ("acme.tax:make_app()", 1, "acme.tax", ("make_app",)),
        ('tax = "acme.tax:Cli.main"', 1, "acme.tax", ("Cli",)),
        ("ModuleNotFoundError: No module named 'acme.tax'", 0, "acme.tax", ()),
        ("E   ModuleNotFoundError: No module named 'acme.gone'", 1, "acme.gone", ()),
        ("/usr/bin/python3: No module named gone", 1, "gone", ()),
        ("Runtime.ImportModuleError: Unable to import module 'app': No module named 'gone'", 1, "gone", ()),
        ("ImportError: cannot import name 'RATES' from 'acme.tax' (/app/acme/tax.py)", 1, "acme.tax", ("RATES",)),
        ("acme/tax.py", 0, "acme.tax", ()),
        ("./acme/", 0, "acme", ()),
    ],
)
def test_each_form_of_a_question(here, text, status, module, names):
    write(here.root, TAX)

    assert summary(nslint.why(text))[:3] == (status, module, names)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "it is broken",
            "done\n",
            "Done.",
            "status:ok",
            "1st",
            "acme..tax",
            "class",
            "unheard-of",
            "from . import tax",
            "import",
            "acme/gone.py",
        ),
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    1 / 0\nZeroDivisionError: x',
        "\x00\ufffd" * 5000,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_text_that_shows_no_import_is_status_2(here, text):
    done = run_why(here.root, "-", stdin=text)

    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr


@pytest.mark.parametrize(
    ("files", "arguments", "expected"),
    [
        ({"run.py": "from acme.tax import RATES\n"}, ["run.py"], ("acme.tax", ("RATES",), "missing-name")),
        ({"bin/run.py": "import acme.tax\n"}, ["bin/run.py"], ("acme.tax", (), "not-on-path")),
        ({"bin/run.py": "from acme.tax import (\n RATE,\n)\n"}, ["bin/run.py"], ("acme.tax", None, "not-on-path")),
        ({"run.py": "def main():\n    import gone.part\nmain()\n"}, ["run.py"], ("gone.part", (), "not-found")),
        ({"acme/web.py": "from .gone import A\n"}, ["-m", "acme.web"], ("acme.gone", (), "not-found")),
        ({"acme/web.py": "from . import tax\n"}, ["acme/web.py"], ("__main__", (), "broken-module")),
        ({}, ["-m", "acme.gone"], ("acme.gone", (), "not-found")),
        (
            {"run.py": "try:\n    import gone\nexcept ImportError as error:\n    raise OSError from error\n"},
            ["run.py"],
            ("gone", (), "not-found"),
        ),
        (
            {"run.py": "import a\n", "a.py": "import b\nA = 1\n", "b.py": "from a import A\n"},
            ["run.py"],
            ("a", ("A",), "missing-name"),
        ),
        ({"run.py": "import a\n", "a.py": "def f(:\n"}, ["run.py"], ("a", (), "broken-module")),
        # What no file shows, the traceback does.
        ({"run.py": "import a\n", "a.py": "PORT = {}['port']\n"}, ["run.py"], ("a", (), "broken-module")),
        ({"a.py": "PORT = {}['port']\n"}, ["-c", "import a"], ("a", (), "broken-module")),
        ({"run.py": "from math import TAU\n"}, ["run.py"], ("math", ("TAU",), "missing-name")),
        ({"run.py": "import sys\nsys.path.append(sys.argv[0])\nimport gone\n"}, ["run.py"], ("gone", (), "not-found")),
    ],
)
def test_a_traceback_is_answered_for_its_import_and_its_script(here, files, arguments, expected):
    write(here.root, TAX | files)
    module, names, kind = expected

    answer = nslint.why(output_of(here, *arguments))

    assert summary(answer) == (1, module, answer.names if names is None else names, kind)
    assert answer.script == (arguments[0] if arguments[0].endswith(".py") else None)


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "".join(f"web-1  | 12:00:01 {line}\n" for line in ["starting", *text.splitlines(), "exited"]),
        lambda text: text.replace("ModuleNotFoundError", "\x1b[1;35mModuleNotFoundError\x1b[0m"),
    ],
    ids=["windows", "log", "colour"],
)
def test_the_pipe_gives_one_answer_however_the_output_is_dressed(here, as_saved):
    write(here.root, TAX | {"bin/run.py": "import os\nimport web\n", "bin/web.py": "from acme.tax import RATE\n"})

    done = run_why(here.root, "-", stdin=as_saved(output_of(here, "bin/run.py")))

    assert done.returncode == 1
    assert done.stdout.splitlines()[:4] == [
        "`from acme.tax import RATE` fails.",
        "  where:  bin/run.py:2 imports web",
        "          bin/web.py:1 imports acme.tax",
        "  cause:  acme/tax.py is there, but Python does not search the working directory. For a script, it searches "
        "the script's own folder",
    ]


def test_pytests_report_is_read(here):
    write(here.root, TAX | {"tests/test_tax.py": "import acme.tax\n"})

    answer = nslint.why(output_of(here, "-I", "-m", "pytest", "-p", "no:cacheprovider", python=sys.executable))

    assert (*summary(answer), answer.script) == (1, "acme.tax", (), "not-on-path", "tests/test_tax.py")


def test_a_traceback_from_before_the_repair_does_not_decide(here):
    write(here.root, {"run.py": "import a\n", "a.py": "PORT = {}['port']\n"})
    traceback = output_of(here, "run.py")
    write(here.root, {"a.py": "PORT = 80\n"})

    answer = nslint.why(traceback)

    assert answer.status == 0
    assert any("from before a change" in note for note in answer.notes)


def test_a_traceback_of_a_python_that_lacks_the_module_does_not_decide(here):
    here.install("lib", {"lib.py": "from math import tau\n"})
    write(here.root, {"run.py": "import lib\n"})

    answer = nslint.why(output_of(here, "run.py", python=sys.executable))

    assert answer.status == 0
    assert any("comes from another Python" in note for note in answer.notes)


@pytest.mark.parametrize(
    ("name", "source", "status"),
    [
        ("bin/run-me.py", "import sys, helper\nif __name__ == '__main__':\n    sys.exit(0)\n", 0),
        ("bin/run-me.py", "import helper\nif __name__ == '__main__':\n    import gone\n", 1),
        ("bin/run", "#!/usr/bin/env python\nfrom helper import GONE\n", 1),
        ("bin/run.py", "import acme.tax\n", 1),
        ("bin/run.py", "def broken(:\n", 1),
        ("bin/random.py", "from random import choice\n", 1),
    ],
)
def test_a_script_alone_is_asked_about_all_that_it_imports(here, name, source, status):
    write(here.root, TAX | {name: source, "bin/helper.py": ""})

    answer = why(here.root, "--script", name)

    real = subprocess.run([here.python, name], cwd=here.root, env=shell_variables(), capture_output=True)
    assert answer["status"] == real.returncode == status


def test_a_file_stands_for_the_name_that_it_is_shipped_under(here):
    script = {"bin/run.py": "import helper\nif __name__ == '__main__':\n    pass\n", "bin/helper.py": ""}
    write(here.root, project("libs/tax", {"acme/tax/__init__.py": ""}) | script)

    assert summary(nslint.why("libs/tax/src/acme/tax/__init__.py")) == (1, "acme.tax", (), "not-installed")
    assert summary(nslint.why("bin/run.py")) == (0, "__main__", (), None)
    here.install("tax", {"acme/tax/__init__.py": ""})
    assert "and not libs" in nslint.why("libs/tax/src/acme/tax").notes[-1]


def test_the_name_of_a_file_that_is_not_here_is_no_import(here):
    with pytest.raises(nslint.NslintError, match=r"gone\.py: there is no such file"):
        nslint.why("gone.py")
    assert nslint.why("json.py").cause.remedy == "leave out the ending: `import json`"
