"""An import that would be a finding is left unjudged only for a fact in the files, and is then counted and listed."""

import subprocess
import sys

import pytest

import nslint
from tests.audit.support import wheel_files, written_environment
from tests.support.trees import nslint as run_nslint
from tests.support.trees import nslint_json, project, write

INIT = "web/src/acme/web/__init__.py"
UNREADABLE_BUILD = "[tool.hatch.build.hooks.protobuf]"
DYNAMIC_SETUP = (
    "from setuptools import setup\nimport tools\n"
    "setup(name='acme-web', packages=['acme.web'], package_dir={'': 'src'}, install_requires=%s)\n"
)


def member(name, init="", requires=(), tail=""):
    return project(name, {f"acme/{name}/__init__.py": init}, requires, f"acme-{name}", tail)


def ships(folder, module, name=None):
    return project(folder, {module: "RATE = 1\n"}, name=name)


CORE = member("core", "RATE = 1\n")
LACKS_OWN_MODULE = CORE | member("web", "from .made import RATE\n")
LACKS_SIBLINGS_MODULE = CORE | member("web", "import acme.core.made\n", ["acme-core"])
UNDECLARED = CORE | member("web", "import acme.core\n")
PLAIN_SETUP = "from setuptools import setup\nsetup(name='web', packages=['acme.web'], package_dir={'': 'src'})\n"
GENERATING_SETUP = f"import subprocess, sys\nsubprocess.check_call([sys.executable, 'tools/make.py'])\n{PLAIN_SETUP}"
ASKS_AND_PUBLISHES = """\
import setuptools, subprocess, sys
built = subprocess.check_output(["date"])
subprocess.run(["git", "describe"])
subprocess.run(["protoc", "--python_out=src", "rates.proto"])
if sys.argv[-1] == "publish":
    os.system("python setup.py sdist upload")
class Lint(setuptools.Command):
    def run(self):
        os.system("flake8")
"""
BY_SETUP_PY = CORE | {INIT: "import acme.core\n", "web/setup.py": DYNAMIC_SETUP % "[]"}

# A repository with an error, the change that puts it in doubt, and words of the reason that is given.
DOUBTS = {
    "a stub": (LACKS_OWN_MODULE, {"web/src/acme/web/made.pyi": ""}, "generated from web/src/acme/web/made.pyi"),
    "Cython": (LACKS_OWN_MODULE, {"web/src/acme/web/made.pyx": ""}, "generated from web/src/acme/web/made.pyx"),
    "a target of CMake": (
        LACKS_OWN_MODULE,
        {"web/CMakeLists.txt": "pybind11_add_module(made SHARED src/rates.cpp)\n"},
        "web/CMakeLists.txt names it",
    ),
    "a crate": (LACKS_OWN_MODULE, {"web/Cargo.toml": '[lib]\nname = "made"\n'}, "web/Cargo.toml names it"),
    "a recipe": (LACKS_OWN_MODULE, {"Makefile": "src/acme/web/made.py:\n\tgenerate\n"}, "Makefile names it"),
    "a program that setup.py starts": (
        {"web/setup.py": PLAIN_SETUP, INIT: "from .made import RATE\n"},
        {"web/setup.py": f"import os\nos.system('generate --out=src/acme/web/made.py')\n{PLAIN_SETUP}"},
        "web/setup.py names it",
    ),
    "a program that works out the names": (
        {"web/setup.py": GENERATING_SETUP, "web/tools/make.py": "print('checked')\n", INIT: "import acme.web.made"},
        {"web/tools/make.py": "for name in ['made']:\n    open(f'src/acme/web/{name}.py', 'w').write('')\n"},
        "web/setup.py starts a program",
    ),
    "a program that is out of sight": (
        {"web/setup.py": f"import os\n{ASKS_AND_PUBLISHES}{PLAIN_SETUP}", INIT: "import acme.web.made"},
        {"web/setup.py": f"from subprocess import run\nrun(['make', 'models'], check=True)\n{PLAIN_SETUP}"},
        "web/setup.py starts a program",
    ),
    "a helper of setup.py": (
        {"web/setup.py": f"import steps\n{PLAIN_SETUP}", "web/steps.py": "", INIT: "import acme.web.made"},
        {
            "web/steps.py": "import pathlib\npathlib.Path('src/acme/web', 'made.py').touch()\n",
            "web/MANIFEST.in": "include *.py",
        },
        "web/steps.py names it",
    ),
    "an ignored file that the backend lets in": (
        LACKS_OWN_MODULE,
        {
            ".gitignore": "made.py\n",
            "web/hatch.toml": '[build]\nartifacts = ["made.py"]\n[build.targets.wheel]\npackages = ["src/acme"]\n',
        },
        ".gitignore names it",
    ),
    "a compiler": (
        LACKS_OWN_MODULE,
        member("web", "from .made import RATE\n", tail="[tool.setuptools-rust]"),
        "compiles modules",
    ),
    "a build hook": (
        LACKS_OWN_MODULE,
        member("web", "from .made import RATE\n", tail=UNREADABLE_BUILD),
        "only a build can tell what acme-web ships",
    ),
    "a build hook of the sibling": (
        LACKS_SIBLINGS_MODULE,
        member("core", tail=UNREADABLE_BUILD),
        "only a build can tell what acme-core ships",
    ),
    "another release": (
        LACKS_SIBLINGS_MODULE,
        member("web", "import acme.core.made\n", ["acme-core<1"]),
        "requires another release of acme-core",
    ),
    "requirements that a build works out": (
        BY_SETUP_PY,
        {"web/setup.py": DYNAMIC_SETUP % "tools.read()"},
        "only a build can tell whether acme-web requires acme-core",
    ),
    "a lock file in which an outside package brings the sibling": (
        UNDECLARED,
        member("web", "import acme.core\n", ["client"])
        | {
            "web/uv.lock": 'version = 1\n\n[[package]]\nname = "acme-web"\nsource = { editable = "." }\n'
            '\n[[package]]\nname = "client"\ndependencies = [\n    { name = "acme-core" },\n]\n'
            '\n[[package]]\nname = "acme-core"\n'
        },
        "an outside requirement brings a release of acme-core",
    ),
    "two siblings with the module": (
        ships("rates", "tariffs.py") | member("web", "import tariffs\n"),
        ships("prices", "tariffs.py"),
        "several siblings ship it",
    ),
    "a star from outside": (
        CORE | member("web", "from acme.core import TARIFF\n", ["acme-core"]),
        member("core", "from decimal import *\n"),
        "imports * from decimal",
    ),
    "a namespace that outside requirements may fill": (
        CORE | member("web", "import acme.billing\n", ["acme-core"]),
        member("web", "import acme.billing\n", ["acme-core", "invoices"]),
        "one from outside may add it to acme",
    ),
}


def about_init(report):
    return [finding.rule for finding in report.findings if finding.path == INIT]


@pytest.mark.parametrize(("broken", "change", "reason"), DOUBTS.values(), ids=DOUBTS)
def test_a_fact_turns_a_finding_into_an_unjudged_import(tmp_path, broken, change, reason):
    report = nslint.check(write(tmp_path, broken))
    assert (len(about_init(report)), report.unjudged) == (1, ())
    report = nslint.check(write(tmp_path, change))
    [unjudged] = report.unjudged
    assert (about_init(report), unjudged.path, unjudged.distribution) == ([], INIT, "web")
    assert reason in unjudged.reason


def test_a_cycle_that_a_try_catches_may_work_the_next_time(tmp_path):
    sources = {
        "kit/__init__.py": "try:\n    import kit.models\nexcept ImportError:\n    pass\n",
        "kit/models/__init__.py": "from kit.chat.schemas import MESSAGE\nMODEL = 1\n",
        "kit/chat/__init__.py": "from . import schemas\nfrom kit.models import MODEL\n",
        "kit/chat/schemas.py": "MESSAGE = 1\n",
    }
    write(tmp_path, project("kit", sources) | project("web", {"web.py": "import kit.models\n"}, ["kit"]))
    subprocess.run([sys.executable, "-c", "import kit.models"], cwd=tmp_path / "kit/src", check=True)
    report = nslint.check(tmp_path)
    assert report.errors == ()
    assert any("catches this cycle" in unjudged.reason for unjudged in report.unjudged)


def test_a_caught_cycle_that_leaves_nothing_loaded_fails_again(tmp_path):
    sources = {"kit/a.py": "from kit.b import B\nA = 1\n", "kit/b.py": "from kit.a import A\nB = 1\n"}
    sources["kit/__init__.py"] = "try:\n    import kit.a\nexcept ImportError:\n    pass\nimport kit.b\n"
    assert [error.rule for error in nslint.check(write(tmp_path, project("kit", sources))).errors] == ["import-cycle"]


def test_the_summary_counts_them_and_verbose_and_json_list_them(tmp_path):
    write(tmp_path, LACKS_OWN_MODULE | {"web/src/acme/web/made.pyi": ""})
    plain, verbose = (run_nslint(tmp_path, "check", *flags) for flags in ([], ["--verbose"]))
    assert plain.returncode == 0 and "1 import could not be judged" in plain.stdout
    assert "made.pyi" in verbose.stdout and "made.pyi" not in plain.stdout
    [unjudged] = nslint_json(tmp_path, "check")["unjudged"]
    assert (unjudged["path"], unjudged["module"]) == (INIT, "acme.web.made")


NEWER_SYNTAX = (
    "type Rates[T = int] = list[T]",
    "def first[T](\n    rates: list[T],\n): ...",
    "class Box[\n    T,\n]: ...",
    "try:\n    pass\nexcept* KeyError:\n    pass",
    "try:\n    pass\nexcept KeyError, IndexError:\n    pass",
    'NAME = f"{"acme"}"',
    'NAME = t"{1}"',
    "def spread(*rates: *tuple[*Rates]): ...",
)


@pytest.mark.parametrize("code", NEWER_SYNTAX)
def test_newer_syntax_hides_nothing_and_moves_no_line(tmp_path, code):
    [finding] = nslint.check(write(tmp_path, member("web", f"{code}\nfrom .made import RATE\n"))).findings
    assert (finding.rule, finding.severity, finding.line) == ("missing-module", "error", code.count("\n") + 2)


def test_a_name_that_newer_syntax_binds(tmp_path):
    files = member("core", "type Rate = int\n") | member("web", "from acme.core import Rate\n", ["acme-core"])
    report = nslint.check(write(tmp_path, files))
    assert (report.findings, report.unjudged) == ((), ())


def test_a_plugin_named_after_its_host_is_judged(tmp_path):
    files = project("plugin", {"pytest_acme/__init__.py": "from .hooks import run\n"}, ["pytest"], "pytest-acme")
    assert [error.rule for error in nslint.check(write(tmp_path, files)).errors] == ["missing-module"]


def test_a_version_that_is_not_known_leaves_the_modules_known(tmp_path):
    files = CORE | member("web", "import acme.core.made\n", ["acme-core>=1,<2"])
    settings = files["core/pyproject.toml"].replace('version = "1.0"', 'dynamic = ["version"]')
    files["core/pyproject.toml"] = settings + '[tool.hatch.version]\nsource = "vcs"\n'
    assert about_init(nslint.check(write(tmp_path, files))) == ["missing-module"]


@pytest.mark.parametrize(("supported", "rules"), [(">=3.9", ["undeclared-sibling"]), (">=3.12", [])])
def test_a_marker_is_judged_for_every_supported_python(tmp_path, supported, rules):
    requirement = "acme-core; python_version >= '3.12'"
    files = CORE | member("web", "import acme.core\n", [requirement], f'requires-python = "{supported}"')
    assert about_init(nslint.check(write(tmp_path, files))) == rules


@pytest.mark.parametrize(("supported", "rules"), [(">=3.14", ["missing-module"]), (">=3.15", [])])
def test_a_lazy_import_runs_only_on_an_older_python(tmp_path, supported, rules):
    code = "__lazy_modules__ = ['acme.web.made']\nimport acme.web.made\n"
    files = member("web", code, tail=f'requires-python = "{supported}"')
    assert about_init(nslint.check(write(tmp_path, files))) == rules


def test_a_lock_file_that_cannot_be_read_is_named(tmp_path):
    files = CORE | member("web", "import acme.core\n", ["client"]) | {"web/uv.lock": "version = 1\n<<<<<<< HEAD\n"}
    findings = nslint.check(write(tmp_path, files)).findings
    assert ("undetermined", "web/uv.lock") in [(finding.rule, finding.path) for finding in findings]


def test_a_chain_of_imports_too_long_to_follow_is_no_pass(tmp_path):
    chain = {f"web/src/acme/web/m{number}.py": f"from . import m{number + 1}\n" for number in range(300)}
    report = nslint.check(write(tmp_path, member("web", "from . import m0\n") | chain))
    assert any("nest too deeply" in unjudged.reason for unjudged in report.unjudged)


def test_an_environment_with_nothing_installed_is_no_pass(tmp_path):
    written_environment(tmp_path, {})
    assert run_nslint(tmp_path, "check", "--venv", "env").returncode == 2


def test_distutils_is_there_where_setuptools_supplies_it(tmp_path):
    library = wheel_files("lib", {"lib/__init__.py": "import distutils\n"})
    written_environment(tmp_path, library | wheel_files("setuptools", {"_distutils_hack/__init__.py": ""}))
    assert nslint.check(tmp_path, venv=tmp_path / "env").findings == ()


INSTRUMENTS = '[project.optional-dependencies]\ninstruments = ["redis"]\n'


@pytest.mark.parametrize(("plugin", "rules"), [("redis", []), ("pages", ["undeclared-dependency"])])
def test_a_plugin_may_count_on_the_host_that_its_entry_point_names(tmp_path, plugin, rules):
    tail = f'{INSTRUMENTS}[project.entry-points.instrumentor]\n{plugin} = "acme.web"'
    assert about_init(nslint.check(write(tmp_path, member("web", "import redis\n", tail=tail)))) == rules


def test_an_outside_package_that_another_requirement_may_bring_is_left_to_deptry(tmp_path):
    files = member("core", requires=["redis"]) | member("web", "import redis\n", ["celery"])
    assert nslint.check(write(tmp_path, files)).findings == ()


@pytest.mark.parametrize("module", ["acme.www.cli", "src.acme.web.cli", "web.cli"])
def test_an_entry_point_that_can_only_mean_the_projects_own_module(tmp_path, module):
    files = member("web", requires=["click"], tail=f'[project.scripts]\nweb = "{module}:main"')
    files["web/src/acme/web/cli.py"] = "def main(): ...\n"
    assert [error.rule for error in nslint.check(write(tmp_path, files)).errors] == ["broken-entry-point"]


def test_an_entry_point_in_an_outside_requirement(tmp_path):
    files = member("web", requires=["gunicorn"], tail='[project.scripts]\nweb = "gunicorn.app.wsgiapp:run"')
    assert nslint.check(write(tmp_path, files)).findings == ()


@pytest.mark.parametrize(
    ("init", "severity"), [("import os\n", "error"), ("import os, sys\nsys.modules['forms'] = os\n", "warning")]
)
def test_a_package_that_gives_its_place_to_another_module_may_hide_nothing(tmp_path, init, severity):
    files = wheel_files("old", {"forms/__init__.py": init}) | wheel_files("new", {"forms.py": "FIELDS = 1\n"})
    written_environment(tmp_path, files)
    [finding] = nslint.check(tmp_path, venv=tmp_path / "env").findings
    assert (finding.rule, finding.severity) == ("module-shadows-namespace", severity)


@pytest.mark.parametrize(
    ("module", "severities"), [("testing", ["warning"]), ("scripts/run", ["warning"]), ("tests/a", [])]
)
def test_what_a_package_offers_is_judged_and_its_tests_are_not(tmp_path, module, severities):
    files = member("web", "RATE = 1\n") | {f"web/src/acme/web/{module}.py": "import acme.web.old\n"}
    assert [finding.severity for finding in nslint.check(write(tmp_path, files)).findings] == severities


@pytest.mark.parametrize(
    ("statement", "rules"),
    [
        ("from acme.core import RATE, tariffs", []),
        ("from acme.core import TARIFF", ["missing-name"]),
        ("import acme.core.old", ["missing-module"]),
        ("try:\n    import acme.core.old\nexcept ImportError:\n    pass", []),
    ],
)
def test_an_optional_module_is_judged_beside_the_sibling_of_its_extra(tmp_path, statement, rules):
    files = CORE | member("web", "PAGE = 1\n", tail='[project.optional-dependencies]\nrates = ["acme-core"]')
    files |= {"core/src/acme/core/tariffs.py": "", "web/src/acme/web/rates.py": statement}
    findings = nslint_json(write(tmp_path, files), "check")["findings"]
    assert [(finding["rule"], finding["severity"]) for finding in findings] == [(rule, "warning") for rule in rules]
    assert all("./core ./web" in str(finding["reproduce"]) for finding in findings)


@pytest.mark.parametrize(("asked", "paths"), [("'Acme_Web'", []), ("__name__", []), ("'acme-site'", [INIT])])
def test_the_version_of_a_distribution_that_may_not_be_installed(tmp_path, asked, paths):
    code = f"from importlib.metadata import version\n__version__ = version({asked})\n"
    report = nslint.check(write(tmp_path, member("web", code)))
    assert [unjudged.path for unjudged in report.unjudged] == paths
