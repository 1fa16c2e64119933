"""Look-alikes that must give no finding, or no more than a warning."""

import pytest

import nslint
from tests.support.trees import EXTEND_PATH, project, pyproject, write

CODE = "VALUE = 1\n"
FIND_PACKAGES = 'from setuptools import find_packages, setup\nsetup(name="{}", packages=find_packages())\n'
ALL_BRICKS = '[tool.poetry]\npackages = [{ include = "example/log", from = "bricks" }, { include = "development" }]'
TYPED_STUB = "from typing import Iterable\n" + EXTEND_PATH.replace("__path__ =", "__path__: Iterable[str] =")
TAX = project("tax", {"acme/tax.py": CODE})


def flat(folder, sources):
    return {f"{folder}/setup.py": FIND_PACKAGES.format(folder)} | {f"{folder}/{n}": text for n, text in sources.items()}


def scripted(sources, target, requires=()):
    return project("a", sources, requires, tail=f'[project.scripts]\nrun = "{target}:main"')


def brick_project(folder):
    tail = '[tool.hatch.build.targets.wheel.force-include]\n"../bricks/example/log" = "example/log"'
    return {f"{folder}/pyproject.toml": pyproject(folder, tail=tail)}


SILENT = {
    "a metapackage beside helper scripts": TAX
    | {"pyproject.toml": pyproject("all", "setuptools", tail="[tool.setuptools]\npackages = []"), "ci/bump.py": CODE},
    "a bare portion beside extend_path": TAX | project("a", {"acme/__init__.py": EXTEND_PATH, "acme/a.py": CODE}),
    "namesakes, which are alternatives": project("old", {"acme/__init__.py": "", "acme/a.py": ""}, name="a")
    | project("new", {"acme/b.py": ""}, name="A"),
    "stubs that differ in comments and quotes": project("a", {"acme/__init__.py": EXTEND_PATH, "acme/a.py": ""})
    | project("b", {"acme/__init__.py": '"""Doc."""\n# note\n' + EXTEND_PATH.replace('"', "'"), "acme/b.py": ""}),
    "a stub with a type annotation": project("a", {"acme/__init__.py": TYPED_STUB, "acme/a.py": ""})
    | project("b", {"acme/__init__.py": EXTEND_PATH, "acme/b.py": ""}),
    "an entry point that an extra could ship": project(
        "a", {"a.py": ""}, tail='optional-dependencies.cli = ["typer"]\nscripts.run = "typer.cli:main [cli]"'
    ),
    "a shared data file": project("a", {"acme/py.typed": "", "acme/a.py": ""})
    | project("b", {"acme/py.typed": "partial", "acme/b.py": ""}),
    "deployables built from the same bricks": brick_project("api")
    | brick_project("worker")
    | {"bricks/example/log/__init__.py": CODE},
    "a Polylith development project": brick_project("api")
    | brick_project("worker")
    | {"bricks/example/log/__init__.py": CODE, "development/scratch.py": CODE, "workspace.toml": ""}
    | {"pyproject.toml": pyproject("all", "poetry", tail=ALL_BRICKS)},
    "the root of a sample monorepo": TAX
    | {"uv-example/pyproject.toml": pyproject("root", "setuptools")}
    | project("uv-example/apps/web", {"web.py": CODE})
    | project("uv-example/libs/shared", {"shared.py": CODE}),
    "a project among test data": TAX | project("cmd/testdata/old", {"acme/__init__.py": "", "acme/old.py": ""}),
    "unshipped tests inside the package": flat("a", {"a/__init__.py": "", "a/tests/test_a.py": CODE}),
    "an entry point that an outside dependency could ship": scripted({"a.py": ""}, "uvicorn.main", ["uvicorn"]),
    "an entry point in a sibling that is required": project("tax", {"acme/tax.py": "main = print\n"})
    | scripted({"a.py": ""}, "acme.tax", ["tax"]),
    "an entry point in the standard library": scripted({"a.py": ""}, "http.server"),
    "a library that has a well-known name to itself": project(
        "old", {"airflow/__init__.py": CODE, "airflow/providers/__init__.py": "", "airflow/providers/x.py": ""}
    ),
}

WARNED = {
    "applications of one name": (
        project("a", {"app/__init__.py": "", "app/a.py": ""})
        | project("b", {"app/__init__.py": "", "app/b.py": ""})
        | project("c", {"app/__init__.py": "", "app/c.py": ""}),
        ["order-dependent"],
    ),
    "shipped tests": (
        flat("a", {"a/__init__.py": "", "tests/__init__.py": "", "tests/conftest.py": "A = 1", "tests/test_a.py": ""})
        | flat("b", {"b/__init__.py": "", "tests/__init__.py": "", "tests/conftest.py": "", "tests/test_b.py": ""}),
        ["stray-top-level", "stray-top-level"],
    ),
    "a lost __version__": (
        project("a", {"acme/__init__.py": EXTEND_PATH, "acme/a.py": ""})
        | project("b", {"acme/__init__.py": EXTEND_PATH + '__version__ = "2"\n', "acme/b.py": ""}),
        ["skipped-init-code"],
    ),
    "one module in two wheels": (TAX | project("copy", {"acme/tax.py": "# A copy.\n" + CODE}), ["file-collision"]),
    "a stray that a finder keeps harmless": (
        flat("a", {"acme/__init__.py": "", "acme/a.py": ""})
        | {"b/acme/b.py": "", "b/pyproject.toml": pyproject("b", "setuptools")},
        ["stray-init"],
    ),
    "a library of test helpers that does not build": (
        TAX | {"test-utils/pyproject.toml": pyproject("test-utils")},
        ["does-not-build"],
    ),
    "a __path__ of its own making": (
        TAX | project("a", {"acme/__init__.py": "__path__.extend(places())\n", "acme/a.py": ""}),
        ["undetermined"],
    ),
}


@pytest.mark.parametrize("files", SILENT.values(), ids=SILENT)
def test_silent(tmp_path, files):
    assert nslint.check(write(tmp_path, files)).findings == ()


@pytest.mark.parametrize(("files", "rules"), WARNED.values(), ids=WARNED)
def test_only_warned(tmp_path, files, rules):
    findings = nslint.check(write(tmp_path, files)).findings
    assert [(finding.severity, finding.rule) for finding in findings] == [("warning", rule) for rule in rules]
