"""The expected plans are what Poetry 2.5 and PDM 2.29 installed from these files."""

import pytest

from tests.environments.support import environments_of, modes, part
from tests.support.trees import pyproject, write


def poetry(name, tail):
    system = '[build-system]\nrequires = ["poetry-core"]\nbuild-backend = "poetry.core.masonry.api"\n'
    head = f'[tool.poetry]\nname = "{name}"\nversion = "1.0"\ndescription = ""\nauthors = []\n'
    return {f"{name}/pyproject.toml": system + head + tail, f"{name}/{name}/__init__.py": ""}


PARTS = {path: text for name in "bcdefg" for path, text in part(name).items()}
CASES = {
    "poetry": (
        poetry(
            "app",
            """
            [tool.poetry.dependencies]
            python = "^3.10"
            a = { path = "../a", extras = ["more"] }
            d = { path = "../d", optional = true }
            g = { path = "../g", markers = "sys_platform == 'none'" }
            [tool.poetry.group.test.dependencies]
            e = { path = "../e", develop = true }
            [tool.poetry.group.docs]
            optional = true
            dependencies.f = { path = "../f", develop = true }
            """,
        )
        | poetry(
            "a",
            """
            [tool.poetry.dependencies]
            b = { path = "../b", develop = true }
            c = { path = "../c", optional = true }
            [tool.poetry.extras]
            more = ["c"]
            [tool.poetry.group.dev.dependencies]
            f = { path = "../f", develop = true }
            """,
        ),
        "poetry:app",
        {"app": "editable", "a": "wheel", "b": "editable", "c": "wheel", "d": "wheel", "e": "editable"},
    ),
    "poetry, no package": (
        {
            "pyproject.toml": '[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\npython = "^3.10"\n'
            'b = { path = "b", develop = true }\nc = { path = "c" }\n'
        },
        "poetry",
        {"b": "editable", "c": "wheel"},
    ),
    "poetry, with a project table": (
        {
            "app/pyproject.toml": pyproject(
                "app",
                "poetry",
                ["b"],
                'requires-python = ">=3.10"\n'
                '[tool.poetry.dependencies]\nb = { path = "../b", develop = true }\nc = { path = "../c" }\n',
            ),
            "app/app.py": "",
        },
        "poetry:app",
        {"app": "editable", "b": "editable"},
    ),
    "pdm": (
        {
            "pyproject.toml": """
            [project]
            name = "root"
            version = "1"
            requires-python = ">=3.10"
            dependencies = ["b @ file:///${PROJECT_ROOT}/b", "c @ file:///${PROJECT_ROOT}/c"]
            [dependency-groups]
            dev = ["-e c @ file:///${PROJECT_ROOT}/c", "-e file:///${PROJECT_ROOT}/d#egg=d"]
            [tool.pdm]
            distribution = false
            dev-dependencies.lint = ["-e file:///${PROJECT_ROOT}/e#egg=e", "f @ file:///${PROJECT_ROOT}/f"]
            """
        },
        "pdm",
        {"b": "wheel", "c": "editable", "d": "editable", "e": "editable", "f": "wheel"},
    ),
    "poetry, main against dev": (
        {
            "pyproject.toml": '[tool.poetry]\npackage-mode = false\ndependencies.b = { path = "b" }\n'
            'group.dev.dependencies.b = { path = "b", develop = true }\n'
        },
        "poetry",
        {"b": "wheel"},
    ),
    "pdm, with an exclusion": (
        {
            **part("b", ["c"]),
            "pyproject.toml": '[project]\nname = "root"\nversion = "1"\nrequires-python = ">=3.10"\n'
            'dependencies = ["b @ file:///${PROJECT_ROOT}/b"]\n'
            '[tool.pdm]\ndistribution = false\nresolution.excludes = ["C"]\n',
        },
        "pdm",
        {"b": "wheel"},
    ),
    "pdm workspace": (
        {
            "pyproject.toml": '[project]\nname = "root"\nversion = "1"\nrequires-python = ">=3.10"\n'
            '[tool.pdm]\ndistribution = false\nworkspace.members = ["b", "[cd]"]\n'
        },
        "pdm",
        {"b": "editable", "c": "editable", "d": "editable"},
    ),
}


@pytest.mark.parametrize(("files", "name", "expected"), CASES.values(), ids=CASES)
def test_plan(tmp_path, files, name, expected):
    assert modes(environments_of(write(tmp_path, PARTS | files))[name]) == expected
