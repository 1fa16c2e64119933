"""A clash is an error only where something shows that the distributions are installed together."""

import zipfile

import pytest

import nslint
from tests.support.trees import EXTEND_PATH, project, pyproject, write

CODE = "VALUE = 1\n"
DECLARE = '__import__("pkg_resources").declare_namespace(__name__)\n'


def service(name, requires=()):
    sources = {"handler.py": f"NAME = {name!r}\n", "utils/__init__.py": "", f"utils/{name}.py": CODE}
    return project(name, sources, requires)


def summary(root, files, **options):
    findings = nslint.check(write(root, files), **options).findings
    return [(finding.severity, finding.rule, finding.path) for finding in findings]


SERVICES = service("orders") | service("invoices")
TIES = {
    "one requires the other": service("orders", ["invoices"]),
    "a third requires both": project("all", {"everything.py": CODE}, ["orders", "invoices"]),
    "an extra of a third requires both": project(
        "all", {"everything.py": CODE}, tail='optional-dependencies.all = ["orders", "invoices"]'
    ),
    "an environment installs both": {"requirements.txt": "-e ./orders\n-e ./invoices\n"},
    "the name is declared shared": {"nslint.toml": 'namespaces.utils.style = "native"'},
}


def test_services_that_nothing_ties_get_one_warning_and_no_fix(tmp_path):
    [finding] = nslint.check(write(tmp_path, SERVICES | service("mail"))).findings
    assert (finding.severity, finding.rule, finding.fixable) == ("warning", "order-dependent", False)
    assert finding.message.startswith("the names handler and utils are taken by 3 distributions")
    assert len(finding.instances) == 6


@pytest.mark.parametrize("tie", TIES.values(), ids=TIES)
def test_a_tie_makes_an_error(tmp_path, tie):
    errors = [path for severity, _, path in summary(tmp_path, SERVICES | tie) if severity == "error"]
    assert "invoices/src/utils/__init__.py" in errors


def test_a_service_beside_two_that_meet_is_not_their_victim(tmp_path):
    report = nslint.check(write(tmp_path, SERVICES | TIES["one requires the other"] | service("mail")))
    assert {claim.distribution for error in report.errors for claim in error.hidden} == {"orders", "invoices"}


ON_PURPOSE = {
    "their names start with it": project("a", {"kit/__init__.py": "", "kit/x.py": CODE, "a.py": ""}, name="kit-a")
    | project("b", {"kit/__init__.py": "", "kit/y.py": CODE, "b.py": ""}, name="kit-b"),
    "each holds only a folder of its own name": project("a", {"kit/__init__.py": "", "kit/a/__init__.py": CODE})
    | project("b", {"kit/__init__.py": "", "kit/b/__init__.py": CODE}),
    "one holds only a bare folder": project("a", {"kit/__init__.py": "", "kit/x.py": CODE})
    | project("b", {"kit/y.py": CODE}),
    "one calls extend_path": project("a", {"kit/__init__.py": "", "kit/x.py": CODE, "a.py": ""})
    | project("b", {"kit/__init__.py": EXTEND_PATH, "kit/y.py": CODE, "b.py": ""}),
}
BY_ACCIDENT = {
    "each has a main.py in it": project("a", {"kit/__init__.py": "", "kit/main.py": "A = 1"})
    | project("b", {"kit/main.py": "B = 1"}),
    "one of three copies of a template has a module of its own name": (
        project("a", {"kit/__init__.py": "", "kit/main.py": "A = 1", "kit/a.py": ""}, name="kit-a")
        | project("b", {"kit/__init__.py": "", "kit/main.py": "B = 1"}, name="kit-b")
        | project("c", {"kit/__init__.py": "", "kit/main.py": "C = 1"}, name="kit-c")
    ),
    "it is listed as an application's": ON_PURPOSE["their names start with it"]
    | {"nslint.toml": 'application-names = ["kit"]'},
    "one only reserves the name": project("a", {"kit/__init__.py": 'raise ImportError("Install kit-b")'}, name="kit")
    | project("b", {"kit/b.py": CODE}, name="kit-b"),
    "they are test helpers, though one requires the other": project("a", {"kit/a.py": "", "kit/tests/base.py": "A = 1"})
    | project("b", {"kit/b.py": "", "kit/tests/base.py": "B = 1"}, ["a"]),
}


@pytest.mark.parametrize("files", ON_PURPOSE.values(), ids=ON_PURPOSE)
def test_names_and_layout_show_a_namespace(tmp_path, files):
    assert "a/src/kit/__init__.py" in [path for severity, _, path in summary(tmp_path, files) if severity == "error"]


@pytest.mark.parametrize(("requires", "is_error"), [([], False), (["kit-plugins"], True)])
def test_a_project_may_only_reserve_a_name_below_the_top(tmp_path, requires, is_error):
    files = project("a", {"kit/plugins/__init__.py": '__version__ = "1"'}, name="kit-plugins")
    files |= project("b", {"kit/plugins/b.py": CODE}, requires, name="kit-plugins-b")
    assert any(severity == "error" for severity, _, _ in summary(tmp_path, files)) == is_error


@pytest.mark.parametrize("files", BY_ACCIDENT.values(), ids=BY_ACCIDENT)
def test_a_name_in_common_is_one_warning(tmp_path, files):
    assert [(severity, rule) for severity, rule, _ in summary(tmp_path, files)] == [("warning", "order-dependent")]


@pytest.mark.parametrize(
    ("name", "requirement", "severities"),
    [
        ("kit.tax", "kit.base", ["error"]),
        ("kit-tax", "kit-base", ["warning"]),
        ("kit.tax", "requests", []),
        ("kit", "kit.base", []),
    ],
)
def test_a_lone_plugin_whose_name_and_requirements_show_its_namespace(tmp_path, name, requirement, severities):
    files = project("tax", {"kit/__init__.py": "", "kit/tax/__init__.py": CODE}, [requirement], name=name)
    assert summary(tmp_path, files) == [(severity, "stray-init", "tax/src/kit/__init__.py") for severity in severities]


@pytest.mark.parametrize(
    ("pin", "severity"), [("kfp==2.8", "warning"), ("kfp==1.8.0", "error"), ("kfp==2.8; os_name == 'nt'", "error")]
)
def test_variants_that_pin_a_requirement_apart_may_ship_one_module(tmp_path, pin, severity):
    files = project("v1", {"kit/flow/run.py": "A = 1"}, ["kfp==1.8"], name="kit-v1")
    files |= project("v2", {"kit/flow/run.py": "B = 1"}, [pin], name="kit-v2")
    assert {row[:2] for row in summary(tmp_path, files)} == {(severity, "file-collision")}


def test_hiding_the_wheel_of_the_host_is_an_error(tmp_path):
    wheel = tmp_path / "kit_core-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("kit/core/__init__.py", CODE)
        archive.writestr("kit_core-1.dist-info/RECORD", "")
        archive.writestr("kit_core-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: kit-core\nVersion: 1\n")
        archive.writestr("kit_core-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    root = write(tmp_path / "plugin", project("tax", {"kit/__init__.py": "", "kit/tax.py": CODE}, ["kit-core"]))
    [finding] = nslint.check(root, archives=[wheel]).findings
    assert (finding.severity, finding.rule, finding.path) == ("error", "stray-init", "tax/src/kit/__init__.py")
    assert [mode for mode, _ in finding.hidden[0].install] == ["editable", "wheel"]


@pytest.mark.parametrize(
    ("pin", "is_error"),
    [("setuptools<81", False), ("setuptools==80.*", False), ("setuptools", True), ("setuptools>=83,<90", True)],
)
def test_a_pin_of_setuptools_keeps_pkg_resources_also_through_a_sibling(tmp_path, pin, is_error):
    files = project("a", {"kit/__init__.py": DECLARE, "kit/a.py": CODE}, [pin])
    files |= project("b", {"kit/__init__.py": DECLARE, "kit/b.py": CODE}, ["a"])
    assert bool(nslint.check(write(tmp_path, files)).errors) == is_error


def test_the_test_package_is_cpythons(tmp_path):
    root = write(tmp_path, project("a", {"a.py": "", "test/__init__.py": "", "test/fixtures.py": CODE}))
    assert nslint.explain("test.fixtures", path=root).modules[0].steps[0].result == "stdlib"
    assert [(finding.severity, finding.rule) for finding in nslint.check(root).findings] == [
        ("warning", "stray-top-level")
    ]


def test_an_init_that_no_install_uses_is_not_said_to_hide(tmp_path):
    settings = pyproject("azure-x", "setuptools", tail='[tool.setuptools]\npackages = ["azure.x"]')
    files = {"pyproject.toml": settings, "azure/__init__.py": "", "azure/x/__init__.py": CODE}
    [finding] = nslint.check(write(tmp_path, files)).findings
    assert (finding.severity, finding.message.partition(",")[0]) == (
        "warning",
        "this file makes azure a regular package",
    )


def test_syntax_that_this_python_cannot_read_gives_no_error_and_no_silence(tmp_path):
    source = "def first[T, **](x): ...\n"  # invalid on every Python, as a later one's syntax is on this
    files = project("a", {"kit/__init__.py": source + EXTEND_PATH, "kit/a.py": CODE})
    files |= project("b", {"kit/__init__.py": "# A copy.\n" + source + EXTEND_PATH, "kit/b.py": CODE})
    found = summary(tmp_path, files)
    assert {severity for severity, _, _ in found} == {"warning"}
    assert ("warning", "undetermined", "a/src/kit/__init__.py") in found
