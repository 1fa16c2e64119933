"""Leaving `namespace_packages`, once the configuration declares the namespace native."""

import pytest

from tests.fixes.support import fixed
from tests.support.acme import found, plugin
from tests.support.trees import nslint_json, write

NATIVE = {"nslint.toml": "namespaces.acme.style = 'native'\n"}
DECLARE = '__import__("pkg_resources").declare_namespace(__name__)\n'
IMPORT = "from setuptools import setup\n"


def legacy(name, init=DECLARE):
    script = f"{IMPORT}setup(name='acme-{name}', namespace_packages=['acme'], packages=['acme', 'acme.{name}'])\n"
    return {f"{name}/setup.py": script, f"{name}/acme/__init__.py": init, f"{name}/acme/{name}/__init__.py": "x = 1\n"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("setup(name='a', namespace_packages=['acme'], packages=P)\n", "setup(name='a', packages=P)\n"),
        ("setup(name='é', packages=P, namespace_packages=['acme'])\n", "setup(name='é', packages=P)\n"),
        (
            "setup(\r\n  name='a',\r\n  namespace_packages=[\r\n    'acme',\r\n  ],\r\n  packages=P,  # all\r\n)\r\n",
            "setup(\r\n  name='a',\r\n  packages=P,  # all\r\n)\r\n",
        ),
        (
            "setup(name='a', packages=P,\n      namespace_packages=['acme'])  # old\n",
            "setup(name='a', packages=P,\n      )  # old\n",
        ),
        (
            "options = {'name': 'a', 'namespace_packages': ['acme'], 'packages': P}\nsetup(**options)\n",
            "options = {'name': 'a', 'packages': P}\nsetup(**options)\n",
        ),
    ],
)
def test_the_setting_goes_from_a_script_and_all_else_stays(tmp_path, before, after):
    head = f"{IMPORT}P = ['acme.a']\n"
    changes = fixed(write(tmp_path, legacy("a") | NATIVE | {"a/setup.py": head + before}))
    assert changes == {"a/setup.py": (head + after).encode(), "a/acme/__init__.py": None}
    assert found(tmp_path) == []


def test_nested_namespaces_go_from_a_setup_cfg_and_the_search_is_switched(tmp_path):
    head = "[metadata]\nname = a\n[options]\n"
    files = {
        "a/setup.py": f"{IMPORT}setup()\n",
        "a/setup.cfg": f"{head}namespace_packages =\n  acme\n  acme.ext\n# all\npackages = find:\n",
        "a/acme/ext/a/__init__.py": "x = 1\n",
    }
    stubs = dict.fromkeys(["a/acme/__init__.py", "a/acme/ext/__init__.py"], DECLARE)
    settings = f"{head}# all\npackages = find_namespace:\n\n[options.packages.find]\ninclude = acme, acme.*\n"
    assert fixed(write(tmp_path, files | stubs | NATIVE)) == dict.fromkeys(stubs) | {"a/setup.cfg": settings.encode()}
    assert list(nslint_json(tmp_path, "list")["distributions"][0]["files"]) == ["acme/ext/a/__init__.py"]


def test_without_the_declaration_nothing_changes_and_the_remedy_names_it(tmp_path):
    assert fixed(write(tmp_path, legacy("a") | legacy("b"))) == {}
    remedies = [finding["fix"] for finding in nslint_json(tmp_path, "check")["findings"]]
    assert any('acme `style = "native"`' in remedy for remedy in remedies)


def test_a_file_with_code_keeps_its_distribution_as_it_is(tmp_path):
    write(tmp_path, legacy("a", DECLARE + "def run(): ...\n") | NATIVE)
    assert fixed(tmp_path) == {}
    notes = [note for finding in nslint_json(tmp_path, "check")["findings"] for note in finding["notes"]]
    assert any("the file holds code" in note for note in notes)


def test_only_narrows_the_change_to_some_distributions(tmp_path):
    files = {
        path: text for name in "abc" for path, text in legacy(name).items() if not path.endswith("acme/__init__.py")
    }
    assert fixed(write(tmp_path, files | NATIVE), "--only", "b").keys() == {"b/setup.py"}


def test_a_pin_on_an_old_setuptools_is_one_warning_until_the_namespace_goes_native(tmp_path):
    stubs = dict.fromkeys(["libs/a/src/acme/__init__.py", "libs/b/src/acme/__init__.py"], DECLARE)
    write(tmp_path, plugin("a", requires=["setuptools<81"]) | plugin("b", requires=["acme-a"]) | stubs)
    assert found(tmp_path) == [("pkg-resources", "warning", "libs/a/src/acme/__init__.py")]
    assert fixed(write(tmp_path, NATIVE)) == dict.fromkeys(stubs)
    assert found(tmp_path) == []
