"""What CI and images show about how code is delivered, and what that does to a fault in its packaging."""

import pytest

import nslint
from tests.support.trees import project, pyproject, write

CI = ".github/workflows/ci.yml"
TESTS_ONLY = {CI: "run: pytest"}
CLASSIFIERS = 'classifiers = ["Programming Language :: Python"]'


def repository(api_requires=("orders", "core"), tail=""):
    """`orders` imports `core` without requiring it. A service in an image uses `orders`."""
    return (
        project("libs/core", {"core/__init__.py": "VALUE = 1\n"})
        | project("libs/orders", {"orders/__init__.py": "from core import VALUE\n"}, tail=tail)
        | project("api", {"api/__init__.py": "import orders\n"}, api_requires)
        | {"api/Dockerfile": "FROM python\nCOPY . .\nRUN uv sync\n"}
    )


def only_finding(root, files):
    [finding] = nslint.check(write(root, files)).findings
    assert (finding.rule, finding.distribution) == ("undeclared-sibling", "libs/orders")
    return finding


CASES = {
    "CI that releases nothing": (repository() | TESTS_ONLY, "warning"),
    "the same on GitLab": (repository() | {".gitlab-ci.yml": "script: pytest"}, "warning"),
    "a release in a comment": (repository() | {CI: "run: pytest  # uv publish"}, "warning"),
    "a release of images": (repository() | {CI: "run: ./scripts/publish-images.sh"}, "warning"),
    "a release of another project": (repository() | {CI: "run: uv build --package sdk"}, "error"),
    "another repository's workflow": (repository() | {CI: "run: ls\nuses: acme/ci/python-release.yml@v1"}, "error"),
    "a task that is out of sight": (repository() | {CI: "- run: mise run release"}, "error"),
    "included jobs": (repository() | {".gitlab-ci.yml": "include:\n  - project: ci\ntest:\n  script: pytest"}, "error"),
    "only a bot": (repository() | {CI: "uses: actions/stale@v9"}, "error"),
    "no CI": (repository(), "error"),
    "no image": (repository() | TESTS_ONLY | {"api/Dockerfile": None}, "error"),
    "no image, but one lock file": (repository() | TESTS_ONLY | {"api/Dockerfile": None, "poetry.lock": ""}, "warning"),
    "only an image for tests": (repository() | TESTS_ONLY | {"api/Dockerfile": None, "Dockerfile.test": ""}, "error"),
    "a job that releases it": (repository() | {CI: "run: uv build --package orders"}, "error"),
    "the same, saved on Windows": (repository() | {CI: b"name: Caf\xe9\r\nrun: uv build libs/orders\r\n"}, "error"),
    "a task that releases it": (repository() | TESTS_ONLY | {"Makefile": "\ttwine upload libs/orders/dist/*"}, "error"),
    "classifiers, and no release at all": (repository(tail=CLASSIFIERS) | TESTS_ONLY, "warning"),
    "classifiers, and a job that may loop": (repository(tail=CLASSIFIERS) | {CI: "run: uv build --all"}, "error"),
    "an offer": (repository() | TESTS_ONLY | {"README.md": "pip install orders"}, "error"),
    "a service that fails by it": (repository(api_requires=["orders"]) | TESTS_ONLY, "error"),
    "an offer of another project": (repository() | TESTS_ONLY | {"libs/core/README.md": "uv add core"}, "error"),
    "a group for its own tests": (repository(tail='[dependency-groups]\ndev = ["core"]') | TESTS_ONLY, "warning"),
    "a service that fails by it, though its own manifest has it": (
        repository(api_requires=["orders"]) | TESTS_ONLY | {"libs/orders/requirements.txt": "core"},
        "error",
    ),
    "the setting": (repository() | TESTS_ONLY | {"nslint.toml": '[roles]\n"libs/orders" = "library"'}, "error"),
}


@pytest.mark.parametrize(("files", "severity"), CASES.values(), ids=CASES)
def test_a_missing_requirement_weighs_by_who_installs_the_library(tmp_path, files, severity):
    present = {path: text for path, text in files.items() if text is not None}
    assert only_finding(tmp_path, present).severity == severity


def test_an_internal_library_may_state_a_requirement_where_its_own_installer_looks(tmp_path):
    files = repository() | TESTS_ONLY | {"libs/orders/Pipfile": '[packages]\ncore = {path = "../core"}'}
    assert nslint.check(write(tmp_path, files)).findings == ()


def test_the_warning_says_why_and_how_to_say_otherwise(tmp_path):
    assert only_finding(tmp_path, repository() | TESTS_ONLY).notes[-1] == (
        "Only a warning: orders is taken for an internal library, as api requires it, but no CI job releases a "
        "package. Nothing shows that it is installed with only the requirements of its wheel. "
        'To say otherwise, set `"libs/orders" = "library"` under [tool.nslint.roles].'
    )


def test_what_fails_however_it_is_installed_stays_an_error(tmp_path):
    files = repository() | TESTS_ONLY | {"libs/orders/src/orders/__init__.py": "import orders.gone\n"}
    assert [finding.rule for finding in nslint.check(write(tmp_path, files)).errors] == ["missing-module"]


def service(recipe):
    """Its wheel lacks a module that it imports. The sources have it."""
    tail = '[tool.hatch.build.targets.wheel]\nexclude = ["api/rates.py"]'
    files = {"api/pyproject.toml": pyproject("api", tail=tail), "api/Dockerfile": f"FROM python\nCOPY . .\n{recipe}"}
    return files | {"api/api/__init__.py": "import api.rates\n", "api/api/rates.py": "VALUE = 1\n"}


@pytest.mark.parametrize(
    ("recipe", "severity"),
    [
        ("RUN uv sync", "warning"),
        ("RUN uv export --no-emit-project --no-editable -o pins.txt", "warning"),
        ("RUN uv export --no-editable -o pins.txt && uv pip install -r pins.txt", "error"),
        ("ENV UV_NO_EDITABLE=1\nRUN uv sync", "error"),
        ("RUN pip3.12 --no-cache-dir install /wheels/*.whl", "error"),
    ],
)
def test_an_image_shows_whether_its_wheel_is_installed(tmp_path, recipe, severity):
    report = nslint.check(write(tmp_path, service(recipe) | TESTS_ONLY))
    assert [finding.severity for finding in report.findings] == [severity]


@pytest.mark.parametrize(
    ("beside", "rules"),
    [
        ({}, ["stray-top-level"]),
        (TESTS_ONLY, []),
        (TESTS_ONLY | {"README.md": "pip install tax"}, ["stray-top-level"]),
        ({CI: "uses: pypa/gh-action-pypi-publish@release/v1"}, ["stray-top-level"]),
    ],
)
def test_classifiers_alone_show_no_release_where_ci_makes_none(tmp_path, beside, rules):
    files = project("tax", {"tax/__init__.py": "VALUE = 1\n", "tests/__init__.py": ""}, tail=CLASSIFIERS)
    assert [finding.rule for finding in nslint.check(write(tmp_path, files | beside)).findings] == rules


@pytest.mark.parametrize(
    ("installs", "severities"),
    [("pip install -r requirements.txt ./core && pip install -e .", []), ("uv sync", ["error"])],
)
def test_an_image_above_says_how_a_service_gets_its_siblings(tmp_path, installs, severities):
    files = project("core", {"core/__init__.py": "VALUE = 1\n"})
    files |= project("api", {"api/__init__.py": "from core import VALUE\n"}, tail='scripts.api = "api:VALUE"')
    files["Dockerfile"] = f"FROM python\nCOPY core/pyproject.toml core/\nCOPY api .\nRUN {installs}\n"
    assert [finding.severity for finding in nslint.check(write(tmp_path, files)).findings] == severities


def bare_project(folder="plugins/mail", imports="core", **options):
    """It imports its sibling `core` without requiring it, and nothing shows what it is for."""
    return project(folder, {"mail/__init__.py": f"import {imports}\n"}, **options)


CORE = project("libs/core", {"core/__init__.py": "VALUE = 1\n"})
RELEASED_CORE = project("libs/core", {"core/__init__.py": "VALUE = 1\n"}, tail=CLASSIFIERS)
OUTSIDE = "core, idna, yaml"
EVIDENCE = {
    "nothing speaks of releases": (CORE | bare_project(), "error"),
    "CI releases nothing": (CORE | bare_project() | TESTS_ONLY, "warning"),
    "CI releases something": (CORE | bare_project() | {CI: "run: uv build --all"}, "error"),
    "it is deployed": (CORE | bare_project() | {"deploy/Dockerfile": ""}, "warning"),
    "it is deployed and released": (
        CORE | bare_project() | {"deploy/Dockerfile": "", "Makefile": "\tuv build"},
        "error",
    ),
    "releases in another folder": (RELEASED_CORE | bare_project(), "warning"),
    "releases next door": (RELEASED_CORE | bare_project("libs/mail"), "error"),
    "a sign of its own": (RELEASED_CORE | bare_project(tail=CLASSIFIERS), "error"),
    "a sibling requires it": (RELEASED_CORE | bare_project() | project("shop", {"shop.py": ""}, ["mail"]), "error"),
    "the setting": (RELEASED_CORE | bare_project() | {"nslint.toml": 'roles."plugins/*" = "library"'}, "error"),
    "it lists none of what it imports": (CORE | bare_project(imports=OUTSIDE, tail=CLASSIFIERS), "warning"),
    "it has forgotten one outside package": (CORE | bare_project(imports="core, idna, json"), "error"),
    "it lists some": (CORE | bare_project(imports=OUTSIDE, requires=["attrs"]), "error"),
    "extras have them": (CORE | bare_project(imports=OUTSIDE, tail='optional-dependencies.a = ["PyYAML"]'), "error"),
    "only its tests import them": (
        CORE | bare_project() | {"plugins/mail/src/mail/tests/a.py": "import a, b"},
        "error",
    ),
    "it lists none, but is on offer": (CORE | bare_project(imports=OUTSIDE) | {"README.md": "uv add mail"}, "error"),
}


@pytest.mark.parametrize(("files", "severity"), EVIDENCE.values(), ids=EVIDENCE)
def test_an_error_needs_evidence_that_the_wheel_is_installed(tmp_path, files, severity):
    findings = nslint.check(write(tmp_path, files)).findings
    assert [finding.severity for finding in findings if finding.rule == "undeclared-sibling"] == [severity]


def test_a_doubt_is_named_and_takes_no_warning_away(tmp_path):
    files = RELEASED_CORE | bare_project() | {"plugins/mail/src/tests/__init__.py": ""}
    notes = {finding.rule: finding.notes[-1] for finding in nslint.check(write(tmp_path, files)).warnings}
    assert notes.keys() == {"stray-top-level", "undeclared-sibling"}
    assert "a library, but only projects in other folders show a sign of releases" in notes["undeclared-sibling"]


def test_the_only_project_of_a_repository_is_there_to_be_installed(tmp_path):
    files = {path.removeprefix("api/"): text for path, text in service("").items() if path != "api/Dockerfile"}
    [error] = nslint.check(write(tmp_path, files | TESTS_ONLY)).errors
    assert (error.rule, error.concerns) == ("missing-module", "wheel")


def test_a_doubt_does_not_excuse_a_command_whose_module_is_gone(tmp_path):
    files = RELEASED_CORE | bare_project(requires=["core"], tail='scripts.mail = "mail.gone:main"')
    assert [finding.rule for finding in nslint.check(write(tmp_path, files)).errors] == ["broken-entry-point"]


@pytest.mark.parametrize(
    ("beside", "severity"),
    [({}, "error"), ({"Dockerfile": ""}, "warning"), ({"Dockerfile": "", "uv.lock": "version = 1"}, "error")],
)
def test_an_editable_install_matters_where_somebody_may_make_one(tmp_path, beside, severity):
    tail = '[tool.hatch.build.targets.wheel.force-include]\nrates = "shop/rates"'
    files = CORE | project("shop", {"shop/__init__.py": ""}, tail=tail) | {"shop/rates/tax.py": "VALUE = 1\n"}
    [finding] = nslint.check(write(tmp_path, files | {f"shop/{name}": text for name, text in beside.items()})).findings
    assert (finding.rule, finding.severity) == ("editable-differs", severity)


@pytest.mark.parametrize(
    ("beside", "severity"),
    [
        ({"build.sh": "colcon build"}, "error"),
        ({"build.sh": "colcon build --symlink-install"}, "warning"),
        ({"build.sh": "colcon build --symlink-install", "api/CHANGELOG.rst": "1.0"}, "error"),
    ],
)
def test_colcon_may_link_to_the_sources_of_a_ros_package(tmp_path, beside, severity):
    files = service("") | {"api/package.xml": "<package/>"} | beside
    [finding] = nslint.check(write(tmp_path, files)).findings
    assert (finding.concerns, finding.severity) == ("wheel", severity)
