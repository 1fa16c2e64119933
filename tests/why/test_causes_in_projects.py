"""Causes whose remedy depends on what else is installed or declared."""

import re

import pytest

import nslint
from tests.audit.support import run_installer, wheel_files
from tests.support.trees import project, write

WORKSPACE = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n'}
TAX = {"acme/tax.py": ""}


@pytest.mark.parametrize("holder", ["web", "tax"])
def test_a_project_is_copied_where_an_init_file_would_part_it_from_the_wheels(here, holder):
    init = {"acme/__init__.py": ""}
    here.install("web", {"acme/web.py": ""} | (init if holder == "web" else {}))
    write(here.root, project("libs/tax", TAX | (init if holder == "tax" else {})))

    assert nslint.why("acme.tax").cause.command.endswith("install ./libs/tax")
    run_installer("uv", here.python, "install", here.root / "libs/tax")
    assert here.real_status("acme.tax, acme.web") == 0


def test_no_command_installs_a_project_that_would_hide_an_editable_one(here):
    here.install("web", {"web.pth": f"{here.root / 'web'}\n"})
    write(here.root, {"web/acme/web.py": ""} | project("libs/tax", TAX | {"acme/__init__.py": ""}))

    cause = nslint.why("acme.tax").cause

    assert cause.command is None
    assert cause.remedy.startswith("libs/tax/src/acme/__init__.py would hide acme.web")


def test_a_project_that_is_never_installed_is_named(here):
    settings = '[project]\nname = "common"\nversion = "1"\n[tool.uv]\npackage = false\n'
    write(here.root, WORKSPACE | {"libs/common/pyproject.toml": settings, "libs/common/src/common/__init__.py": ""})

    cause = nslint.why("common").cause

    assert (cause.kind, cause.path, cause.command) == ("not-installed", "libs/common/pyproject.toml", None)
    assert "`package = false`" in cause.message


def test_a_name_in_a_members_group_is_no_misspelling(here):
    write(here.root, WORKSPACE | project("libs/tax", TAX, tail='[dependency-groups]\ndev = ["jsonx"]'))

    cause = nslint.why("jsonx").cause

    assert cause.message.startswith("the group dev in libs/tax/pyproject.toml requires jsonx")
    assert cause.command.endswith(" jsonx")


def test_two_versions_of_one_distribution_are_called_that(here, monkeypatch):
    here.install("acme", {"acme/__init__.py": "", "acme/legacy.py": ""})
    write(here.root / "newer", wheel_files("acme", {"acme/__init__.py": ""}, version="2.4"))
    monkeypatch.setenv("PYTHONPATH", "newer")

    cause = nslint.why("acme.legacy").cause

    assert cause.message.startswith("acme is installed twice: 2.4 in newer, which is on PYTHONPATH, hides 1.0")
    assert cause.remedy.startswith("keep one version")


def test_a_release_from_a_repository_is_reinstalled_from_there(here):
    here.install("lib", {"lib.py": ""})
    origin = '{"url": "https://example.invalid/lib.git", "vcs_info": {"vcs": "git", "commit_id": "0a1b"}}'
    write(here.site, {"lib-1.0.dist-info/direct_url.json": origin})
    (here.site / "lib.py").unlink()

    assert "lib @ git+https://example.invalid/lib.git@0a1b" in nslint.why("lib").cause.command


@pytest.mark.parametrize(("statement", "choice"), [("from rates import RATE", 0), ("import rates\nrates.RATE", 1)])
def test_the_relative_import_that_is_spelled_out_works(here, statement, choice):
    write(here.root, {"tax/__init__.py": statement, "tax/rates.py": "RATE = 19\n"})

    spelled = re.findall("`(.*?)`", nslint.why("tax").cause.remedy)[choice]

    write(here.root, {"tax/__init__.py": statement.replace(statement.splitlines()[0], spelled.replace("NAME", "RATE"))})
    assert here.real_status("tax") == 0


def test_the_command_installs_a_sibling_that_comes_through_an_extra(here):
    files = project("libs/web", {"acme/web.py": ""}, requires=["core[tax]"])
    files |= project("libs/core", {"acme/core.py": ""}, tail='[project.optional-dependencies]\ntax = ["tax"]')
    write(here.root, files | project("libs/tax", TAX))

    assert nslint.why("acme.web").cause.command.endswith("install -e ./libs/web -e ./libs/core -e ./libs/tax")
