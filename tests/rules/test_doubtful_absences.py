"""Modules that the files seem to lack, and that a build or an outside package may supply."""

import pytest

import nslint
from tests.support.trees import project, pyproject, write


@pytest.mark.parametrize(("others", "errors", "unjudged"), [("json", 1, 0), ("idna, yaml", 0, 1)])
def test_a_project_that_lists_no_requirements_may_mean_an_outside_namesake_of_its_module(
    tmp_path, others, errors, unjudged
):
    sources = {"shop/__init__.py": f"import constructs, {others}\n", "shop/constructs.py": "VALUE = 1\n"}
    report = nslint.check(write(tmp_path, project("shop", sources)))
    assert (len(report.errors), len(report.unjudged)) == (errors, unjudged)


@pytest.mark.parametrize(("beside", "errors", "unjudged"), [("CMakeLists.txt", 0, 1), ("README", 1, 0)])
def test_cmake_may_generate_a_subpackage_from_a_folder_of_definitions(tmp_path, beside, errors, unjudged):
    files = project("arm", {"arm/__init__.py": "from arm.msg import Pose\n"})
    report = nslint.check(write(tmp_path, files | {"arm/msg/Pose.msg": "float64 x", f"arm/{beside}": ""}))
    assert (len(report.errors), len(report.unjudged)) == (errors, unjudged)


@pytest.mark.parametrize(("requirement", "errors", "unjudged"), [("supabase", 0, 1), ("idna", 1, 0)])
def test_a_requirement_may_bring_a_package_with_the_name_of_a_module(tmp_path, requirement, errors, unjudged):
    files = project("shop", {"supabase.py": "from supabase import Client\n"}, [requirement])
    report = nslint.check(write(tmp_path, files))
    assert (len(report.errors), len(report.unjudged)) == (errors, unjudged)


@pytest.mark.parametrize(("imports", "severity"), [("json", "error"), ("idna, yaml", "warning")])
def test_a_project_that_lists_no_requirements_may_name_an_outside_plugin(tmp_path, imports, severity):
    tail = 'entry-points."paste.app_install".main = "paste.script:Installer"'
    files = project("shop", {"shop/__init__.py": f"import {imports}\n"}, tail=tail)
    [finding] = nslint.check(write(tmp_path, files)).findings
    assert (finding.rule, finding.severity) == ("broken-entry-point", severity)


@pytest.mark.parametrize(("output", "errors"), [("_fast", 0), ("other", 1)])
def test_a_cmake_target_may_give_its_module_another_name(tmp_path, output, errors):
    files = project("arm", {"arm/__init__.py": "import arm._fast\n"})
    files["arm/CMakeLists.txt"] = f"set_target_properties(fast_py PROPERTIES OUTPUT_NAME {output})"
    assert len(nslint.check(write(tmp_path, files)).errors) == errors


def test_a_subpackage_is_left_out_and_not_gone_where_its_package_lies_in_another_project(tmp_path):
    settings = pyproject("app", "setuptools", tail='[tool.setuptools]\npackages = ["sdk.client"]')
    files = {"pyproject.toml": settings, "sdk/pyproject.toml": pyproject("client"), "Procfile": ""}
    files |= {"sdk/client/__init__.py": "from .models.user import User\n", "sdk/client/models/user.py": "User = 1\n"}
    [finding] = nslint.check(write(tmp_path, files)).findings
    assert (finding.severity, finding.rule) == ("warning", "unshipped-portion")


@pytest.mark.parametrize(
    "beside", [{"README.md": "pip install shop"}, {"nslint.toml": 'roles.shop = "library"'}], ids=["offer", "setting"]
)
def test_a_library_on_offer_has_no_requirements_but_those_that_it_lists(tmp_path, beside):
    sources = {"shop/__init__.py": "import helpers, idna, yaml\n", "shop/helpers.py": "VALUE = 1\n"}
    files = project("shop", sources, tail='scripts.shop = "shopp.cli:main"') | beside
    errors = nslint.check(write(tmp_path, files)).errors
    assert {error.rule for error in errors} == {"missing-module", "broken-entry-point"}


def test_cmake_does_not_excuse_a_typo_in_a_shipped_subpackage(tmp_path):
    files = project("arm", {"arm/__init__.py": "import arm.config.loader\n", "arm/config/load.py": ""})
    files |= {"arm/config/robot.yaml": "", "arm/CMakeLists.txt": ""}
    assert [error.rule for error in nslint.check(write(tmp_path, files)).errors] == ["missing-module"]


def test_what_only_an_extra_brings_replaces_no_module(tmp_path):
    tail = 'optional-dependencies.test = ["python-slugify"]\nscripts.slug = "slugify:main"'
    files = project("shop", {"slugify.py": "VALUE = 1\n"}, tail=tail)
    assert [error.rule for error in nslint.check(write(tmp_path, files)).errors] == ["broken-entry-point"]


SIBLING = project("shared", {"shared/__init__.py": "VALUE = 1\n"})


def with_hook(code, sources):
    files = project("web", sources, tail="[tool.hatch.build.hooks.custom]")
    return files | {"web/hatch_build.py": f"import shutil\ndef build(build_data):\n    {code}\n"}


def severities(root, files, rule):
    return [finding.severity for finding in nslint.check(write(root, files), select=[rule]).findings]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("build_data['dependencies'].append('shared')", []),
        ("print(package_json['dependencies'], 'shared')", ["error"]),
        ("shutil.copytree(SOURCE, 'shared')", ["warning"]),
        ("shutil.copytree(SOURCE, 'assets')", ["error"]),
    ],
)
def test_a_hook_may_require_or_bundle_a_sibling(tmp_path, code, expected):
    files = SIBLING | with_hook(code, {"web/__init__.py": "import shared\n"})
    assert severities(tmp_path, files, "undeclared-sibling") == expected


def test_a_lock_file_does_not_know_what_a_hook_requires(tmp_path):
    lock = 'version = 1\n[[package]]\nname = "web"\nversion = "1.0"\nsource = { editable = "." }\n'
    files = with_hook("build_data['dependencies'].append('shared')", {"web/__init__.py": "import shared\n"})
    report = nslint.check(write(tmp_path, SIBLING | files | {"web/uv.lock": lock}))
    assert (report.findings, [unjudged.module for unjudged in report.unjudged]) == ((), ["shared"])


@pytest.mark.parametrize(("setting", "expected"), [("maturin]\ninclude", ["warning"]), ("ruff]\nexclude", ["error"])])
def test_maturin_may_be_told_to_take_in_a_copy_of_a_sibling(tmp_path, setting, expected):
    build_system = "[build-system]\nrequires = ['maturin']\nbuild-backend = 'maturin'\n"
    files = {
        "web/pyproject.toml": f"{build_system}[project]\nname = 'web'\n[tool.{setting} = ['shared/**/*.py']",
        "web/Cargo.toml": "[package]\nname = 'web'\nversion = '1.0.0'\n[dependencies]\npyo3 = '0.22'\n",
        "web/web/__init__.py": "import shared\n",
    }
    assert severities(tmp_path, SIBLING | files, "undeclared-sibling") == expected
