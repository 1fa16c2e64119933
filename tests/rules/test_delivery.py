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


SDK = project("sdk", {"sdk/__init__.py": "VALUE = 1\n"}, tail=CLASSIFIERS)
CASES = {
    "CI that releases nothing": (repository() | TESTS_ONLY, "warning"),
    "the same on GitLab": (repository() | {".gitlab-ci.yml": "script: pytest"}, "warning"),
    "a release in a comment": (repository() | {CI: "# run: uv publish"}, "warning"),
    "a release of another project": (repository() | SDK | {CI: "run: uv build --package sdk"}, "warning"),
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
    "a released project that needs it through another": (
        repository()
        | TESTS_ONLY
        | project("sdk", {"sdk/__init__.py": ""}, ["client"])
        | {"sdk/README.md": "pip install sdk"}
        | project("client", {"client/__init__.py": ""}, ["orders"]),
        "error",
    ),
    "a group for its own tests": (repository(tail='[dependency-groups]\ndev = ["core"]') | TESTS_ONLY, "warning"),
    "a service that fails by it, though its own manifest has it": (
        repository(api_requires=["orders"]) | TESTS_ONLY | {"libs/orders/requirements.txt": "core"},
        "error",
    ),
    "a job that may loop over a project that needs it": (
        repository() | {CI: "run: uv build --all"} | project("client", {"client/__init__.py": ""}, ["orders"]),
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
        "Only a warning: orders is taken for a library, as api requires it, but the repository installs its own code, "
        "and no CI job releases a package. Nothing shows that it is installed with only the requirements of its "
        'wheel. To say otherwise, set `"libs/orders" = "library"` under [tool.nslint.roles].'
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
    ("recipe", "ci", "severities"),
    [
        ("RUN pip install -r ./requirements.txt", TESTS_ONLY, []),
        ('RUN apk add build-base && pip install --constraint /pins.txt -e "/src/api[all]"', TESTS_ONLY, []),
        ("RUN uv sync", TESTS_ONLY, []),
        ("RUN uv sync", {}, ["warning"]),
        ("RUN uv sync", {CI: "run: uv build api"}, ["warning"]),
        ("RUN pip install .", TESTS_ONLY, ["warning"]),
        ("RUN pip install idna services/api", TESTS_ONLY, ["warning"]),
        ("RUN pip3.12 --no-cache-dir install .", TESTS_ONLY, ["warning"]),
        ("RUN apt-get update && ./install.sh", TESTS_ONLY, ["warning"]),
        ("RUN uv export --no-emit-project --no-editable -o pins.txt", TESTS_ONLY, []),
        ("RUN uv sync --no-editable", TESTS_ONLY, ["error"]),
        ("ENV UV_NO_EDITABLE=1\nRUN uv sync", TESTS_ONLY, ["error"]),
    ],
)
def test_a_wheel_that_neither_ci_nor_the_image_builds_is_only_counted(tmp_path, recipe, ci, severities):
    report = nslint.check(write(tmp_path, service(recipe) | ci))
    assert [finding.severity for finding in report.findings] == severities
    assert any("Not reported: 1 finding of missing-module" in note for note in report.notes) == (not severities)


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


@pytest.mark.parametrize(("recipe", "rules"), [("RUN uv sync", ["empty-wheel"]), ("RUN pip install -r pins.txt", [])])
def test_an_editable_install_needs_settings_that_find_the_code(tmp_path, recipe, rules):
    files = {"api/pyproject.toml": pyproject("api", tail='[tool.hatch.build.targets.wheel]\npackages = ["api"]')}
    files |= {"api/src/api/__init__.py": "VALUE = 1\n", "api/Dockerfile": f"FROM python\nCOPY . .\n{recipe}"}
    assert [finding.rule for finding in nslint.check(write(tmp_path, files | TESTS_ONLY)).findings] == rules


@pytest.mark.parametrize(("command", "severity"), [("gunicorn api:VALUE", "warning"), (".venv/bin/serve", "error")])
def test_a_deployment_file_says_whether_a_command_starts_the_service(tmp_path, command, severity):
    files = project("api", {"api/__init__.py": "VALUE = 1\n"}, tail='scripts.serve = "api.gone:main"')
    [finding] = nslint.check(write(tmp_path, files | TESTS_ONLY | {"api/Procfile": f"web: {command}"})).findings
    assert (finding.rule, finding.severity) == ("broken-entry-point", severity)


@pytest.mark.parametrize(("ci", "severity"), [({}, "error"), ({CI: "run: colcon build"}, "warning")])
def test_another_system_may_link_to_the_sources_of_a_checkout(tmp_path, ci, severity):
    files = {path: text for path, text in service("").items() if path != "api/Dockerfile"} | {"api/package.xml": ""}
    assert [finding.severity for finding in nslint.check(write(tmp_path, files | ci)).findings] == [severity]
