"""Wheels that would not import, projects that do not build, and the healthy ones that look like them."""

import subprocess
import zipfile

import pytest

import nslint
from tests.support import real
from tests.support.trees import commit_all, project, pyproject, write
from tests.support.trees import nslint as run

RULES = ("empty-wheel", "does-not-build", "lost-in-sdist", "undetermined", "unshipped-portion")
SIBLINGS = {
    **project("core", {"acme/core/__init__.py": "X = 1"}, name="acme-core"),
    **project("mail", {"acme/mail/__init__.py": "X = 1"}, name="acme-mail"),
}
CODE = {"tax/src/acme/tax/__init__.py": "RATE = 19"}
NEEDS_TAX = project("shop", {"shop/__init__.py": ""}, requires=["acme-tax"])
WHEEL = "[tool.hatch.build.targets.wheel]\n"
BARE = '[project]\nname = "ledger"\nversion = "1"\ndependencies = ["httpx"]\n'
WORKSPACE = '[tool.uv.workspace]\nmembers = ["*"]\n'


def tax(backend="hatchling", tail="", requires=()):
    return {"tax/pyproject.toml": pyproject("acme-tax", backend, requires, tail)}


def setup_py(arguments, before=""):
    return {"tax/setup.py": f"{before}from setuptools import *\nsetup(name='acme-tax', version='1', {arguments})\n"}


def found(root, files=None, **options):
    report = nslint.check(write(root, files or {}), **options)
    return [finding for finding in report.findings if finding.rule in RULES]


HEALTHY = {
    "metapackage": SIBLINGS | tax("setuptools", requires=["acme-core"]) | {"tax/ci/release.py": ""},
    "metapackage of extras": tax("setuptools", '[project.optional-dependencies]\nall = ["acme-core"]'),
    "data package": tax(tail=WHEEL + 'packages = ["rates"]') | {"tax/rates/eu.json": "{}"},
    "stubs": tax(tail=WHEEL + 'packages = ["acme-stubs"]') | {"tax/acme-stubs/__init__.pyi": ""},
    "scripts": setup_py("scripts=['bin/tax']") | {"tax/bin/tax": ""},
    "namespace holder": SIBLINGS | setup_py("packages=[]") | {"tax/acme/__init__.py": ""},
    "application with only dependencies": tax("setuptools", "[tool.setuptools]\npy-modules = []", ["httpx"])
    | {"tax/tax/main.py": "print(1)"},
    "application that nobody builds": {"pyproject.toml": BARE, "__init__.py": "", "main.py": "", "scripts/a.py": ""},
    "application that imports src": tax(tail=WHEEL + 'packages = ["src"]')
    | {"tax/src/main.py": "from src.tax import RATE", "tax/src/tax/__init__.py": "RATE = 1"},
    "application that is started as a folder": tax(tail=WHEEL + 'packages = ["."]')
    | {"tax/__init__.py": "", "tax/__main__.py": "import rates", "tax/rates.py": ""},
    "leftover __init__.py": tax(tail=WHEEL + 'packages = ["vat"]') | {"tax/__init__.py": "", "tax/vat/__init__.py": ""},
    "folder mapped to its package": tax(
        "setuptools", '[tool.setuptools]\npackages = ["tax"]\npackage-dir = {tax = "."}'
    )
    | {"tax/__init__.py": "from . import rates", "tax/rates.py": ""},
    "source folder named like the project": setup_py("packages=['acme_tax'], package_dir={'': 'acme_tax'}")
    | {"tax/acme_tax/__init__.py": "", "tax/acme_tax/acme_tax/__init__.py": ""},
    "sdist without the tests": CODE
    | tax(tail=WHEEL + 'packages = ["src/acme"]\n[tool.hatch.build.targets.sdist]\nexclude = ["tests"]')
    | {"tax/src/acme/tax/tests/test_a.py": ""},
}


@pytest.mark.parametrize("name", HEALTHY)
def test_look_alikes_get_no_finding(name, tmp_path):
    assert found(tmp_path, HEALTHY[name]) == []


FAULTY = {
    "only its tests": (
        setup_py("packages=find_packages()") | {"tax/acme/tax/__init__.py": "", "tax/tests/__init__.py": ""},
        ("error", "empty-wheel", "lacks acme.tax", "find_namespace_packages()"),
    ),
    "search above src": (
        CODE | setup_py("packages=find_packages()"),
        ("error", "empty-wheel", "lacks acme.tax", 'find_namespace_packages("src", include=["acme", "acme.*"])'),
    ),
    "all excluded": (
        CODE | tax(tail=WHEEL + 'packages = ["src/acme"]\nexclude = ["tax"]'),
        ("error", "empty-wheel", "lacks acme.tax", "narrow the project's exclude"),
    ),
    "empty on purpose, but required": (
        CODE | NEEDS_TAX | tax("setuptools", "[tool.setuptools]\npackages = []"),
        ("error", "empty-wheel", "lacks acme.tax", 'where = ["src"]'),
    ),
    "no code at all": (tax(tail=WHEEL + 'packages = ["gone"]'), ("warning", "empty-wheel", "is empty", "add the")),
    "too shallow, without siblings": (
        CODE | tax(tail=WHEEL + 'packages = ["src/acme/tax"]'),
        ("error", "empty-wheel", "installs tax at the top level", '`packages = ["src/acme"]`'),
    ),
    "against its siblings' habit": (
        SIBLINGS | project("tax", {"tax/__init__.py": ""}, name="acme-tax"),
        ("warning", "empty-wheel", "acme.tax cannot be imported", "move the code to acme/tax/"),
    ),
    "its own package folder": (
        {
            "pyproject.toml": '[project]\nname = "app"\ndependencies = ["ledger"]\n'
            + WORKSPACE
            + "[tool.uv.sources]\nledger = {workspace = true}",
            "ledger/pyproject.toml": BARE,
            "ledger/__init__.py": "",
            "ledger/book.py": "",
        },
        ("error", "empty-wheel", "ledger cannot be imported", "into ledger/src/ledger/"),
    ),
    "unbuildable and alone": (CODE | tax(), ("warning", "does-not-build", "hatchling does", '["src/acme"]')),
    "unbuildable and required": (CODE | NEEDS_TAX | tax("flit"), ("error", "does-not-build", "flit", '"acme.tax"')),
    "unbuildable application": (
        {"pyproject.toml": BARE, "main.py": "", "jobs.py": ""},
        ("warning", "does-not-build", "several top-level modules", "`package = false`"),
    ),
    "no src": (
        tax("setuptools", '[tool.setuptools.packages.find]\nwhere = ["src"]'),
        ("warning", "does-not-build", "'tax/src', which is not there", "put the code there"),
    ),
    "no readme": (
        SIBLINGS | project("tax", {"acme/tax/__init__.py": ""}, tail='readme = "README.md"'),
        ("error", "does-not-build", "names README.md", "add README.md"),
    ),
    "a string for a list": (
        SIBLINGS | CODE | tax(tail=WHEEL + 'packages = "src/acme"'),
        ("error", "does-not-build", "must be a list of strings", '["src/acme"]'),
    ),
    "generated code that git ignores": (
        NEEDS_TAX | setup_py("packages=['gen']") | {".gitignore": "gen/"},
        ("warning", "undetermined", "unless that is put there first", "tell nslint"),
    ),
    "code that setup.py may generate": (
        NEEDS_TAX | setup_py("packages=['gen']", "import subprocess\nsubprocess.run(['protoc'])\n"),
        ("warning", "undetermined", "unless the build's own code", "tell nslint"),
    ),
    "packages for all of hatchling's targets": (
        CODE | tax(tail='[tool.hatch.build]\npackages = ["src/acme"]'),
        ("warning", "lost-in-sdist", "lacks acme.tax", "set `packages` only under [tool.hatch.build.targets.wheel]"),
    ),
    "an __init__.py that only the search needs": (
        setup_py("packages=find_packages(exclude=['acme'])")
        | {"tax/acme/__init__.py": "", "tax/acme/tax/__init__.py": "", "tax/MANIFEST.in": "include *.md"},
        ("error", "lost-in-sdist", "lacks acme.tax", "`include acme/__init__.py`"),
    ),
    "code from outside": (
        tax(tail=WHEEL + 'force-include = {"../shared" = "acme/tax"}') | {"shared/__init__.py": ""},
        ("warning", "lost-in-sdist", "no wheel can be built", "uv build --wheel"),
    ),
}


@pytest.mark.parametrize("name", FAULTY)
def test_one_finding_names_the_cause_and_the_cure(name, tmp_path):
    files, (severity, rule, message, remedy) = FAULTY[name]
    (finding,) = found(tmp_path, files)
    assert (finding.severity, finding.rule) == (severity, rule)
    assert message in finding.message
    assert remedy in finding.remedy


@pytest.mark.parametrize("backend", ["setuptools", "hatchling", "poetry", "flit", "pdm", "uv"])
@pytest.mark.parametrize("key", ["readme", "license", "version"])
def test_what_a_backend_demands_besides_packages(backend, key, tmp_path):
    tail = {"readme": 'readme = "README.md"', "license": 'license = {file = "LICENSE"}'}.get(key, "")
    settings = pyproject("tax", backend, tail=tail).replace('version = "1.0"\n' * (key == "version"), "", 1)
    findings = found(tmp_path / "tax", {"pyproject.toml": settings, "src/tax/__init__.py": ""})
    try:
        refuses = not real.build(tmp_path / "tax", tmp_path / "wheels")
    except subprocess.CalledProcessError:
        refuses = True
    assert [finding.rule for finding in findings] == ["does-not-build"] * refuses


def wheel(folder, name, members, requires=""):
    info = f"{name}-1.dist-info"
    path = folder / f"{name}-1-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{info}/METADATA", f"Name: {name}\nVersion: 1\n{requires}")
        archive.writestr(f"{info}/RECORD", "")
        for member in members:
            archive.writestr(member, "")
    return path.name


@pytest.mark.parametrize(
    ("members", "requires", "message"),
    [
        ([], "", "is empty"),
        (["tax/__init__.py"], "", "installs tax at the top level, so acme.tax"),
        (["src/acme/tax/__init__.py"], "", "installs src at the top level, so acme.tax"),
        ([], "Requires-Dist: acme-core\n", None),
        (["acme_tax-1.data/scripts/tax"], "", None),
    ],
)
def test_built_wheels(members, requires, message, tmp_path):
    siblings = [wheel(tmp_path, f"acme_{name}", [f"acme/{name}/__init__.py"]) for name in ("core", "mail")]
    done = run(tmp_path, "check", *siblings, wheel(tmp_path, "acme_tax", members, requires))
    assert done.returncode == bool(message)
    assert (message or "No problems found") in done.stdout


def test_an_ignore_for_the_old_rule_still_covers_the_finding(tmp_path):
    ignores = "".join(
        f'[[ignore-findings]]\nrule = "{rule}"\npath = "{path}"\nreason = "known"\n'
        for rule, path in (("unshipped-portion", "tax"), ("undetermined", "fees"))
    )
    files = (
        SIBLINGS | CODE | tax("pdm") | {"fees/pyproject.toml": pyproject("acme-fees"), "fees/acme/fees/__init__.py": ""}
    )
    assert [finding.rule for finding in found(tmp_path, files)] == ["does-not-build", "empty-wheel"]
    assert nslint.check(write(tmp_path, {"nslint.toml": ignores})).findings == ()


EMPTY = setup_py("packages=find_packages()") | {"tax/acme_tax/rates.py": "RATE = 19"}
PUBLISHED = setup_py("packages=find_packages(), classifiers=['Typing :: Typed']")
COMMAND = setup_py("packages=find_packages(), entry_points={'console_scripts': ['tax = acme_tax.rates:main']}")


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        ({}, "error"),
        ({"tax/Dockerfile": ""}, "warning"),
        ({"tax/main.py": ""}, "warning"),
        (PUBLISHED | {"tax/cdk.json": ""}, "warning"),
        (PUBLISHED | {"tax/main.py": ""}, "error"),
        (COMMAND | {"tax/Dockerfile": ""}, "error"),
        (NEEDS_TAX | {"tax/Dockerfile": ""}, "error"),
        (SIBLINGS | {"tax/acme/tax/__init__.py": "", "tax/Dockerfile": ""}, "error"),
    ],
)
def test_an_empty_wheel_is_no_error_in_an_application_that_runs_from_its_folder(files, severity, tmp_path):
    assert [(finding.severity, finding.rule) for finding in found(tmp_path, EMPTY | files)] == [
        (severity, "empty-wheel")
    ]


def test_fix_repairs_an_empty_wheel_of_find_packages(tmp_path):
    commit_all(write(tmp_path, setup_py("packages=find_packages()") | {"tax/acme/tax/__init__.py": "RATE = 19"}))
    assert run(tmp_path, "check", "--fix").returncode == 0
    assert real.python_files(real.build(tmp_path / "tax", tmp_path / "wheels")) == {"acme/tax/__init__.py"}


@pytest.mark.parametrize(("reader", "is_reported"), [("rates", True), ("rates_test", False)])
def test_lost_data_counts_where_the_package_names_it_and_has_its_own_cause(tmp_path, reader, is_reported):
    files = {
        "pyproject.toml": pyproject("tax", "flit", tail='[tool.flit.sdist]\nexclude = ["**/*_test.py", "**/BUILD"]')
    }
    files |= {"tax/__init__.py": "", "tax/all_test.py": "", "tax/BUILD": "", f"tax/{reader}.py": "FILE = 'BUILD'\n"}
    causes = [finding.notes[0] for finding in nslint.check(write(tmp_path, files)).findings]
    assert causes == ["tool.flit.sdist.exclude matches tax/BUILD."] * is_reported
