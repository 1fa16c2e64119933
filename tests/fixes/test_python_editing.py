"""The edits of Python source: however a file is laid out, they mean what a plain check simulated, and keep the rest."""

import ast
import random
import re
import subprocess
import sys

import pytest

from nslint.fixes.editors import edited, sketched
from nslint.fixes.edits import EXTEND_PATH, Edit, EditAction
from tests.support.acme import HEALTHY
from tests.support.real import SCALE
from tests.support.trees import clean_environment, project, write

DROP = Edit(EditAction.DROP_NAMESPACE_PACKAGES, "setup.py")
SWITCH = Edit(EditAction.FIND_NAMESPACES, "setup.py", include=("acme",), exclude=("docs",))
EXTEND = Edit(EditAction.EXTEND, "__init__.py")


def test_a_plain_check_works_out_python_edits_without_libcst(tmp_path):
    script = "from setuptools import setup, find_packages\nsetup(name='flat', packages=find_packages())\n"
    files = HEALTHY | {"flat/setup.py": script, "flat/acme/flat/__init__.py": "x = 1\n"}
    files |= project("host", {"corp/__init__.py": "x = 1\n"}) | project("guest", {"corp/guest.py": ""}, ["host"])
    probe = (
        "import nslint, sys\n"
        "print(sorted(finding.path for finding in nslint.check('.').findings if finding.fixable))\n"
        "print('libcst' in sys.modules, 'filelock' in sys.modules)"
    )
    command = [sys.executable, "-c", probe]
    output = subprocess.check_output(command, cwd=write(tmp_path, files), env=clean_environment(), text=True)
    assert output.splitlines() == ["['flat/setup.py', 'host/src/corp/__init__.py']", "False False"]


@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        (
            DROP,
            "setup(\n  a=1,  # one\n  namespace_packages=[  # two\n    'acme',\n  ],  # three\n  # four\n)\n",
            "setup(\n  a=1,  # one\n  # two\n  # three\n  # four\n)\n",
        ),
        (DROP, "x = {\n  'a': 1,\n  'namespace_packages': [],\n}\n", "x = {\n  'a': 1,\n}\n"),
        (DROP, "setup(namespace_packages=[], a=1)", "setup(a=1)"),
        (
            SWITCH,
            "find_packages(\n  'src',\n  A or B,  # why\n)\n",
            'find_namespace_packages(\n  \'src\',\n  [*(A or B), "docs"], include=["acme"],  # why\n)\n',
        ),
        (EXTEND, "x = 1\ry = 2\r", f"{EXTEND_PATH}\rx = 1\ry = 2\r"),
        (EXTEND, "x = 1\r\ny = 2  # C:\\\n", f"{EXTEND_PATH}\r\nx = 1\r\ny = 2  # C:\\\n"),
        (
            EXTEND,
            "import pkg_resources as p; x = 1; p.declare_namespace(  # share\n  __name__)\n",
            f"# share\n{EXTEND_PATH}; x = 1\n",
        ),
    ],
)
def test_all_else_stays_as_it_is(edit, before, after):
    assert edited(edit, before.encode()).decode() == after


def laid_out(dice, brackets, items):
    def space():
        return dice.choice(["", " ", "\n  ", f"  # c{dice.random()}\n  ", f"\n\n  # c{dice.random()}\n"])

    text = ",".join(space() + item.replace("~", space()) + space() for item in items)
    return brackets[0] + text + (dice.choice(["", "," + space()]) if items else "") + brackets[1]


def random_script(dice):
    exclusions = dice.choice([laid_out(dice, "[]", ["'a'", "'b'"]), "('a',)", "()", "A + B", "A if B else C"])
    arguments = dice.choice([[], ["'src'"], ["'src'", exclusions], [f"exclude=~{exclusions}", "include=I"], ["**K"]])
    finder = dice.choice(["find", "setuptools.find_packages"]) + laid_out(dice, "()", arguments)
    settings = {"name": "'é'", "packages": finder, "namespace_packages": laid_out(dice, "[]", ["'acme'"])}
    keys = dice.sample(sorted(settings), 3)
    call = laid_out(dice, "()", [f"{key}~={settings[key]}" for key in keys])
    table = laid_out(dice, "{}", [f"'{key}':~{settings[key]}" for key in keys])
    body = dice.choice([f"setup{call}", f"if True:\n    setup{call}", f"setup(**{table})"])
    return f"from setuptools import find_packages as find\n{body}"


def random_init(dice):
    header = [text for text in ('"""Doc."""', "from __future__ import annotations") if dice.random() < 0.5]
    choices = ["x = 'é'", "import os", "__import__('pkg_resources').declare_namespace(  # c0.1\n__name__)"]
    statements = header + dice.sample(choices, dice.randrange(4))
    separators = ["\n", "; ", "  # c0.2\n", ";\n\n# c0.3\n"]
    return "".join(statement + dice.choice(separators) for statement in statements).rstrip("; ")


def statements_of(source):
    """In no order: a sketch has its `extend_path` at the end."""
    return sorted(map(ast.dump, ast.parse(source).body))


@pytest.mark.parametrize("seed", range(5 * SCALE))
def test_an_edit_means_what_its_sketch_does_in_any_layout(seed):
    dice = random.Random(seed)
    for edit, generate in [(DROP, random_script), (SWITCH, random_script), (EXTEND, random_init)] * 8:
        encoding, line_end = dice.choice(["utf-8", "utf-8-sig", "latin-1"]), dice.choice(["\n", "\r\n", "\r"])
        text = f"# coding: {encoding.removesuffix('-sig')}\n{generate(dice)}" + dice.choice(["", "\n"])
        source = text.replace("\n", line_end).encode(encoding)
        result = edited(edit, source)
        assert statements_of(result) == statements_of(sketched(edit, source)) != statements_of(source)
        assert result.startswith(source.splitlines(keepends=True)[0])
        assert set(re.findall(r"\r\n|\r|\n", result.decode(encoding))) == {line_end}
        assert set(re.findall(rb"# c[\d.]+", source)) == set(re.findall(rb"# c[\d.]+", result))
