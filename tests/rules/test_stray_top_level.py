import pytest

import nslint
from tests.support.trees import project, write


def strays(root):
    findings = nslint.check(root, select=["stray-top-level"]).findings
    return [(finding.level, *finding.further_levels) for finding in findings]


@pytest.mark.parametrize(
    ("siblings", "shipped", "expected"),
    [
        (3, ["tests", "extras"], [("tests", "extras")]),
        (1, ["utils"], [("utils",)]),
        (1, ["extras"], []),
        (0, ["utils"], []),
    ],
)
def test_what_is_shipped_beside_the_namespace(tmp_path, siblings, shipped, expected):
    for number in range(siblings):
        write(tmp_path, project(f"p{number}", {f"acme/p{number}.py": ""}))
    write(tmp_path, project("odd", {"acme/odd.py": ""} | {f"{name}/__init__.py": "" for name in shipped}))

    assert strays(tmp_path) == expected


def test_the_remedy_for_setuptools_names_the_packages_below(tmp_path):
    setup = "from setuptools import *\nsetup(name='a', packages=find_namespace_packages(exclude=['tests']))\n"
    write(tmp_path, {"setup.py": setup, "a/__init__.py": "", "tests/unit/test_a.py": ""})

    [finding] = nslint.check(tmp_path, select=["stray-top-level"]).findings

    assert 'exclude "tests" and "tests.*"' in finding.remedy
