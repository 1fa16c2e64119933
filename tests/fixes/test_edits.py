"""What each fix writes."""

import codecs

import pytest

from tests.fixes.support import fixed
from tests.support.acme import BROKEN, HEALTHY, STRAY, found, plugin
from tests.support.real import build, python_files
from tests.support.trees import EXTEND_PATH, nslint, nslint_json, project, pyproject, write

CALL = EXTEND_PATH.strip()
PKGUTIL = HEALTHY | {f"libs/{name}/src/acme/__init__.py": EXTEND_PATH for name in "abc"}
DECLARE = '__import__("pkg_resources").declare_namespace(__name__)'


def with_host(source):
    host = project("core", {"acme/__init__.py": source})
    return host | plugin("a", requires=["core"]) | plugin("b", requires=["core"])


@pytest.mark.parametrize("text", ["", "# Licence\n", '"""Docstring."""\r\n', codecs.BOM_UTF8 + b"\n"])
def test_a_stray_file_without_code_is_deleted(tmp_path, text):
    assert fixed(write(tmp_path, HEALTHY | {STRAY: text})) == {STRAY: None}
    assert found(tmp_path) == []


def test_all_strays_of_a_level_go_together(tmp_path):
    strays = {f"libs/{name}/src/acme/__init__.py": "" for name in "abc"}
    assert fixed(write(tmp_path, HEALTHY | strays)) == dict.fromkeys(strays)


@pytest.mark.parametrize("text", ["VALUE = 1\n", '__version__ = "1"\n', "import os\n", "print 'two'\n"])
def test_code_is_never_deleted(tmp_path, text):
    changes = fixed(write(tmp_path, HEALTHY | {STRAY: text}))
    assert text.encode() in changes.get(STRAY, text.encode())


def test_among_pkgutil_siblings_an_empty_file_is_extended(tmp_path):
    assert fixed(write(tmp_path, PKGUTIL | {STRAY: ""})) == {STRAY: EXTEND_PATH.encode()}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = 1\n", f"{CALL}\nx = 1\n"),
        ("x = 1", f"{CALL}\nx = 1"),
        ("# Licence\r\nx = 1  # why\r\n", f"# Licence\r\n{CALL}\r\nx = 1  # why\r\n"),
        (
            '"""Doc."""\nfrom __future__ import annotations\n\nfrom os import sep\n',
            f'"""Doc."""\nfrom __future__ import annotations\n\n{CALL}\n\nfrom os import sep\n',
        ),
        ('"Doc"; x = 1\n', f'"Doc"; {CALL}; x = 1\n'),
        ("type Row[T = int] = list[T]\nx = t'{1}'\n", f"{CALL}\ntype Row[T = int] = list[T]\nx = t'{{1}}'\n"),
        ("if True:\n\tx = 1\n", f"{CALL}\nif True:\n\tx = 1\n"),
        ("\ufeffx = 'é'\n", f"\ufeff{CALL}\nx = 'é'\n"),
        (b"# coding: latin-1\nx = '\xe9'\n", b"# coding: latin-1\n" + EXTEND_PATH.encode() + b"x = '\xe9'\n"),
    ],
)
def test_a_host_is_extended_and_otherwise_stays_as_it_is(tmp_path, before, after):
    changes = fixed(write(tmp_path, with_host(before)))
    assert changes == {"core/src/acme/__init__.py": after if isinstance(after, bytes) else after.encode()}
    assert found(tmp_path) == []


def test_a_host_is_extended_at_every_level_that_needs_it(tmp_path):
    files = project("core", {"acme/__init__.py": "x = 1\n", "acme/ext/__init__.py": "y = 1\n"})
    files |= project("one", {"acme/ext/one.py": "z = 1\n"}, requires=["core"])
    assert fixed(write(tmp_path, files)).keys() == {"core/src/acme/__init__.py", "core/src/acme/ext/__init__.py"}
    assert found(tmp_path) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{DECLARE}\n", f"{CALL}\n"),
        (
            "# Licence\nimport pkg_resources  # old\npkg_resources.declare_namespace(__name__)  # share\n",
            f"# Licence\n{CALL}  # old\n# share\n",
        ),
        ("from pkg_resources import declare_namespace\ndeclare_namespace(__name__)\n", f"{CALL}\n"),
    ],
)
def test_declare_namespace_is_replaced(tmp_path, before, after):
    assert fixed(write(tmp_path, PKGUTIL | {STRAY: before})) == {STRAY: after.encode()}


def test_a_file_that_needs_pkg_resources_for_more_is_left_to_a_person(tmp_path):
    text = "import pkg_resources\npkg_resources.declare_namespace(__name__)\nx = pkg_resources.working_set\n"
    assert fixed(write(tmp_path, PKGUTIL | {STRAY: text})) == {}
    assert "uses pkg_resources for more than the namespace" in nslint(tmp_path, "check").stdout


FINDERS = {
    "setup.py": (
        "from setuptools import setup, find_packages\n"
        "setup(name='flat', packages=find_packages(exclude=['tests']))  # all\n",
        'packages=find_namespace_packages(exclude=[\'tests\'], include=["acme", "acme.*"]))  # all\n',
    ),
    "setup.cfg": (
        "[metadata]\r\nname = flat\r\n[options]\r\n# all\r\npackages = find:\r\n"
        "[options.packages.find]\r\nexclude = tests\r\n",
        "# all\r\npackages = find_namespace:\r\n"
        "[options.packages.find]\r\nexclude = tests\r\ninclude = acme, acme.*\r\n",
    ),
    "pyproject.toml": (
        pyproject(
            "flat", "setuptools", tail="[tool.setuptools.packages.find]\nexclude = ['tests']\nnamespaces = false  # all"
        ),
        'namespaces = true  # all\ninclude = ["acme", "acme.*"]\n',
    ),
}


@pytest.mark.parametrize("name", FINDERS)
@pytest.mark.parametrize("stray", [{}, {"flat/acme/__init__.py": ""}], ids=["empty wheel", "stray"])
def test_the_search_for_packages_is_switched_without_shipping_more(tmp_path, name, stray):
    before, ending = FINDERS[name]
    sources = (
        "acme/flat/__init__.py",
        "tests/__init__.py",
        "tests/unit/test_it.py",
        "docs/conf.py",
        "tools/release.py",
    )
    files = {f"flat/{path}": "x = 1\n" for path in sources} | {
        "flat/setup.py": "import setuptools\nsetuptools.setup()\n"
    }
    changes = fixed(write(tmp_path / "tree", HEALTHY | files | {f"flat/{name}": before} | stray))
    assert changes.pop(f"flat/{name}").endswith(ending.encode())
    assert changes == dict.fromkeys(stray)
    assert found(tmp_path / "tree") == []
    assert python_files(build(tmp_path / "tree/flat", tmp_path / "dist")) == {"acme/flat/__init__.py"}


def test_a_file_that_the_backend_needs_is_not_deleted(tmp_path):
    files = {"acme/pyproject.toml": pyproject("acme"), "acme/acme/__init__.py": "", "acme/acme/own.py": "x = 1\n"}
    assert fixed(write(tmp_path, HEALTHY | files)) == {"acme/acme/__init__.py": EXTEND_PATH.encode()}


def test_the_configured_style_and_template_are_followed(tmp_path):
    template = "# Licence\n" + EXTEND_PATH
    write(tmp_path, HEALTHY | {"nslint.toml": f"[namespaces.acme]\nstyle = 'pkgutil'\ntemplate = '''{template}'''\n"})
    assert fixed(tmp_path) == {f"libs/{name}/src/acme/__init__.py": template.encode() for name in "abc"}


def test_a_missing_init_is_added_on_request(tmp_path):
    write(tmp_path, HEALTHY | {"libs/a/src/acme/a/deep/er/module.py": ""})
    assert fixed(tmp_path) == {}
    added = ("libs/a/src/acme/a/deep/__init__.py", "libs/a/src/acme/a/deep/er/__init__.py")
    assert fixed(tmp_path, "--extend-select", "missing-init") == dict.fromkeys(added, b"")


def test_only_what_is_reported_is_fixed(tmp_path):
    assert fixed(write(tmp_path, BROKEN), "--ignore", "stray-init") == {}
    nslint(tmp_path, "check", "--baseline", "known.json", "--update-baseline")
    assert fixed(tmp_path, "--baseline", "known.json") == {}


def test_a_remedy_that_does_not_help_is_not_offered(tmp_path):
    write(tmp_path, project("a", {"acme/__init__.py": "x = 1\n", "acme/a.py": ""}))
    write(tmp_path, project("b", {"acme/__init__.py": "y = 1\n", "acme/b.py": ""}))
    assert fixed(tmp_path) == {}
    assert not any(finding["fixable"] for finding in nslint_json(tmp_path, "check")["findings"])
    assert "Adding extend_path does not help" in nslint(tmp_path, "check").stdout


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# one\r# two\r", f"# one\r# two\r{CALL}\r"),
        ("# no line end", f"# no line end\n{CALL}\n"),
        ("@staticmethod\ndef run(): ...\n", f"{CALL}\n@staticmethod\ndef run(): ...\n"),
        ("\x0c\nx = 1 + \\\n  2\n", f"\x0c\n{CALL}\nx = 1 + \\\n  2\n"),
    ],
)
def test_what_check_calls_fixable_is_fixed_however_the_file_is_written(tmp_path, before, after):
    write(tmp_path, with_host(before) if "#" not in before else PKGUTIL | {STRAY: before})
    [finding] = nslint_json(tmp_path, "check")["findings"]
    assert finding["fixable"]
    assert fixed(tmp_path) == {finding["path"]: after.encode()}


def test_a_subpackage_that_the_code_imports_is_shipped_whatever_its_name(tmp_path):
    files = {
        "setup.py": "from setuptools import setup, find_packages\nsetup(name='acme-sim', packages=find_packages())\n",
        "acme/sim/__init__.py": "def train():\n    from .benchmark import SUITES\n",
        "acme/sim/benchmark/__init__.py": "from acme.sim import fixtures\n",
        "acme/sim/fixtures/__init__.py": "x = 1\n",
        "acme/sim/tests/__init__.py": "import acme.sim.examples\n",
        "acme/sim/examples/__init__.py": "x = 1\n",
    }
    assert fixed(write(tmp_path / "tree", files)).keys() == {"setup.py"}
    wheel = python_files(build(tmp_path / "tree", tmp_path / "dist"))
    assert wheel == {f"acme/sim/{folder}__init__.py" for folder in ("", "benchmark/", "fixtures/")}


@pytest.mark.parametrize(
    ("text", "is_fixed"), [("{{ template }} = ['tests']\n", True), ("$yntax\nfrom . import (\n  tests)\n", False)]
)
def test_no_package_is_kept_out_that_a_file_which_does_not_parse_may_import(tmp_path, text, is_fixed):
    files = {
        "setup.py": "from setuptools import setup, find_packages\nsetup(name='acme-sim', packages=find_packages())\n",
        "acme/sim/__init__.py": "x = 1\n",
        "acme/sim/odd.py": text,
        "acme/sim/tests/__init__.py": "x = 1\n",
    }
    assert bool(fixed(write(tmp_path, files))) == is_fixed


def test_folders_of_tests_are_not_merged(tmp_path):
    tests = {f"libs/{name}/src/tests/test_{name}.py": "x = 1\n" for name in "abc"}
    assert fixed(write(tmp_path, HEALTHY | tests | {"libs/a/src/tests/__init__.py": ""})) == {}


def test_a_sibling_that_takes_its_version_from_the_host_goes_on_building(tmp_path):
    script = (
        "from setuptools import setup\nabout = {}\nexec(open('../core/src/acme/__init__.py').read(), about)\n"
        "setup(name='other', version=about['__version__'], py_modules=['other'])\n"
    )
    files = with_host('__version__ = "1.2"\ndef run(): ...\n') | {"other/setup.py": script, "other/other.py": "x = 1\n"}
    assert fixed(write(tmp_path / "tree", files)).keys() == {"core/src/acme/__init__.py"}
    assert "1.2" in build(tmp_path / "tree/other", tmp_path / "dist").name


def test_a_missing_init_is_added_where_the_package_is_the_root_itself(tmp_path):
    script = (
        "from setuptools import setup\nsetup(name='tax', package_dir={'tax': '.'}, packages=['tax', 'tax.rates'])\n"
    )
    write(tmp_path, {"setup.py": script, "__init__.py": "", "rates/france.py": "x = 1\n"})
    assert fixed(tmp_path, "--select", "missing-init") == {"rates/__init__.py": b""}
