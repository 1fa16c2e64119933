"""Random and outsized input: no traceback, bounded work, and no wrong answer given without a doubt."""

import contextlib
import itertools
import random
import re
import sys
import tracemalloc

import pytest

from nslint.backends.setuptools import is_project
from nslint.model.errors import FileError
from tests.support.real import SCALE
from tests.support.setuptools_oracle import project_of, read

MODULES = "abcdef"
SOURCES = {f"{name}.py": "" for name in MODULES} | {"ns/k/__init__.py": "", "ns/k/d/m.py": ""}
HEAD = "import os, sys\nfrom setuptools import *\nx = ['a']\ny = ['b', 'c']\nz = []\ns = 'd'\nk = {'m': ['e']}\n"

# Grammars: each <symbol> is replaced by one of its forms. The first of each ends the recursion.
RUNNABLE = {
    "list": [
        *("x", "y", "z", "k['m']", "[<text>]", "(<list> + <list>)", "list(<list>)", "<list>[1:]", "sorted(<list>)"),
        *("[v for v in <list> if <test>]", "(<list> if <test> else <list>)", "(<list> or <list>)", "f(<list>)"),
    ],
    "text": ["s", "'a'", "'e'", "'f'", "f'{s}'", "(<list> + ['a'])[0]", "(<text> if <test> else <text>)"],
    "test": [
        *("os.getenv('ONE')", "os.getenv('TWO')", "<list>", "not <test>", "<text> in <list>", "len(<list>) > 1"),
        *("(<test> and <test>)", "s == 'd'", "True"),
    ],
    "name": ["x", "y", "z"],
    "step": [
        *("<name>.append(<text>)", "<name> = <list>", "<name> = <name>", "<name> += <list>", "s = <text>"),
        *("k['m'] = <list>", "k = dict(m=<list>)", "<list>.extend(<list>)", "<name>.clear()", "f(<name>)"),
        *("<name>[:1] = ['f']", "x, y = y, x", "<test> and <name>.append('f')", "os.environ['ONE'] if False else 0"),
    ],
    "risky": ["os.environ['ONE']", "import missing_module", "<name>.remove('b')", "s = <list>[1]", "<step>"],
    "block": [
        *("<step>", "<step>", "<step>", "if <test>:{<block>;<block>}", "if <test>:{<block>};else:{<block>}"),
        "for s in <list>[:2]:{if <test>:{<leave>};<block>}",
        "try:{<step>;<risky>;<step>};except Exception:{<step>}",
    ],
    "leave": ["break", "continue", "<step>"],
    "script": [
        "def f(v):{if <flag>:{return v};v.append('f');return [s]};<block>;<block>;<block>;setup(py_modules=<list>)"
    ],
    "flag": ["os.getenv('TWO')", "z", "len(v) > 1"],
}
WILD = {
    "value": [
        *("x", "k", "s", "0", "-1", "None", "''", "'ns.k'", "'..'", "'/'", "b'a'", "1.5", "...", "__file__", "f"),
        *("[<value>, *<value>]", "(<value>,)", "{<value>: <value>, **<value>}", "{<value>}", "<value>[<value>]"),
        *("(<value> <operator> <value>)", "<function>(<value>)", "<function>(<value>, <value>)"),
        *("(<value>).<method>()", "(<value>).<method>(<value>)", "[v for v in <value> if <value>]"),
        *("(lambda v=<value>: <value>)", "(x := <value>)", "{v: <value> for v, w in <value>}", "<value>[<value>:]"),
        *("sys.version_info", "(<value>).parents"),
    ],
    "operator": ["+", "*", "%", "/", "|", "-", "**", "in", "<", "is", "and", "or"],
    "function": [
        *("f", "list", "dict", "set", "str", "int", "open", "exec", "map", "filter", "sorted", "zip", "range"),
        *("Path", "find_packages", "Extension", "os.walk", "os.listdir", "os.path.join", "glob", "os.chdir", "tuple"),
    ],
    "method": ["append", "update", "pop", "join", "format", "split", "get", "items", "read", "rglob", "setdefault"],
    "target": ["x", "k", "s", "x, *y", "k[<value>]", "x.a", "(x, s)"],
    "line": [
        *("<target> = <value>", "x += <value>", "<value>", "del k[<value>]", "for <target> in <value>: <value>"),
        *("while <value>: x = <value>", "with <value> as <target>: <value>", "def f(v=<value>, *w): return <value>"),
    ],
    "key": [
        *("name", "version", "packages", "py_modules", "package_dir", "package_data", "exclude_package_data"),
        *("include_package_data", "ext_modules", "ext_package", "namespace_packages", "install_requires"),
        *("extras_require", "entry_points", "cmdclass", "distclass", "use_scm_version", "setup_requires"),
    ],
    "script": ["<line>\n<line>\nsetup(**{'packages': ['ns.k'], '<key>': <value>, '<key>': <value>})"],
}
CONFIG = {
    "key": [*WILD["key"], "where", "include", "exclude", "*", "", "Package-Dir", "ns.k"],
    "text": [
        *("ns.k", "find:", "find_namespace:", "file: a.py", "file: /x", "attr: a.b", "=", "..", "*", "%", "%(name)s"),
        *("<text>, <text>", "\n  <text>\n\t<text>", "<text> = <text>", "\x00", "[", "é", "\r", "true", "/", "."),
    ],
    "section": ["options", "metadata", "options.packages.find", "options.<key>", "DEFAULT"],
    "entry": ["<key> = <text>", "<key>: <text>", "<entry>\n<entry>", "<entry>\n[<section>]\n<entry>"],
    "script": ["[options]\n<entry>\n[<section>]\n<entry>\n"],
}


def generate(grammar, rng, symbol="script", depth=5):
    form = rng.choice(grammar[symbol] if depth > 0 else grammar[symbol][:1])
    return re.sub(r"<(\w+)>", lambda match: generate(grammar, rng, match[1], depth - 1), form)


def indented(code):
    """`a:{b;c}` as a block. The braces of an f-string stay."""
    lines, depth = [], 0
    for part in re.split(r"(?<=:)(\{)|(\})(?!')|;", code):
        depth += (part == "{") - (part == "}")
        if part and part not in "{}":
            lines.append("    " * depth + part)
    return "\n".join(lines) + "\n"


class Endless(BaseException):
    """No `except Exception` of a generated script catches this."""


def really_given(body):
    """The arguments of `setup`. None if the script does not get there: a comprehension can feed its own list."""
    given, steps, before = {}, itertools.count(), sys.gettrace()

    def count_step(*_):
        if next(steps) > 10_000:
            raise Endless
        return count_step

    sys.settrace(count_step)
    try:
        exec(HEAD.replace("from setuptools import *", "") + body, {"setup": given.update})
    except Endless:
        return None
    finally:
        sys.settrace(before)
    return given


def test_a_comprehension_that_changes_its_own_list_is_in_doubt():
    body = "setup(py_modules=[v for v in y if len(y) > 2 or not y.append('d')])"
    assert read(SOURCES | {"setup.py": HEAD + body}).doubts


def test_an_answer_without_doubt_holds_however_the_script_runs(monkeypatch):
    """These scripts are generated here and touch only their own lists, so Python itself can be the oracle."""
    compared = 0
    for seed in range(500 * SCALE):
        body = indented(generate(RUNNABLE, random.Random(seed)))
        found = read(SOURCES | {"setup.py": HEAD + body})
        for one, two in [] if found.doubts else itertools.product((False, True), repeat=2):
            for name, is_set in (("ONE", one), ("TWO", two)):
                monkeypatch.setenv(name, "1") if is_set else monkeypatch.delenv(name, raising=False)
            if given := really_given(body):
                assert {f"{name}.py" for name in given["py_modules"]} == set(found.files), f"seed {seed}\n{body}"
                compared += 1
    assert compared > 400 * SCALE


@pytest.mark.parametrize(
    ("name", "head", "grammar"),
    [("setup.py", HEAD + "from pathlib import Path\nfrom glob import glob\n", WILD), ("setup.cfg", "", CONFIG)],
    ids=["setup.py", "setup.cfg"],
)
def test_anything_gives_a_distribution_or_a_file_error(name, head, grammar):
    answered = 0
    for seed in range(1000 * SCALE):
        files = SOURCES | {name: head + generate(grammar, random.Random(seed), depth=4), "MANIFEST.in": "graft ns"}
        is_project(project_of(files))
        with contextlib.suppress(FileError):
            answered += isinstance(read(files).name, str)
    assert answered > 100 * SCALE


@pytest.mark.parametrize(
    "body",
    [
        "for _ in range(999): s += s",
        "for _ in range(999): x.extend(x)\ns = x[0]",
        "for _ in range(999): x = [x, x]\ns = str(x)",
        "for _ in range(999): x = (x, x)\ns = k[x]",
        "x.append(x)\ns = f'{x}'",
        "n = 9\nfor _ in range(999): n *= n\ns = str(n)",
        "s = 'a' * 999999999999",
        "s = '%999999999999s' % s",
        "s = '{:>999999999999}'.format(s)",
        "s = f'{s:>{999999999999}}'",
        "s = '{0.__class__}'.format(s)",
        "s = ('a' * 99999).replace('a', 'a' * 99999)",
        "s = ('a' * 99999).join(['b'] * 9999)",
        "s = ['a' * 999999 for _ in range(9999)][0]",
        "while True: s += s",
        "s = " + "+".join(["s"] * 500),
        "s = " + "[" * 9999,
        "c = 'exec(c)'\nexec(c)\ns = later",
        "s = find_packages(include=['[' * 99999])[0]",
    ],
    ids=lambda body: body[:40],
)
def test_values_that_grow_without_bound_are_given_up(body):
    tracemalloc.start()
    try:
        with contextlib.suppress(FileError):
            assert read(SOURCES | {"setup.py": f"{HEAD}{body}\nsetup(py_modules=[s])"}).doubts
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "body",
    ["def f(): return f() + f()\ns = f()", "s = [a for a in range(9999) for b in range(9999) for c in range(9999)][0]"],
)
def test_work_without_end_is_refused(body):
    with pytest.raises(FileError, match="more than 200,000 steps"):
        read(SOURCES | {"setup.py": f"{HEAD}{body}\nsetup(py_modules=[s])"})
