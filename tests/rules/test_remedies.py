"""A finding says only what holds for the repository, and advises nothing that would break what works there."""

import sys

import pytest

import nslint
from tests.support.trees import project, pyproject, write

CODE = "VALUE = 1\n"
CORE = project("core", {"core/__init__.py": CODE})
IMPORTS_CORE = {"web/__init__.py": "import core\n"}
HATCH_WHEEL = "[tool.hatch.build.targets.wheel]\n"


def only_finding(root, files):
    [finding] = nslint.check(write(root, files)).findings
    return finding


def setup_py(arguments):
    return f"import sys\nfrom setuptools import *\nsetup({arguments})\n"


def poetry(name, dependencies):
    head = '[build-system]\nrequires = ["poetry-core"]\nbuild-backend = "poetry.core.masonry.api"\n'
    return f'{head}[tool.poetry]\nname = "{name}"\nversion = "1"\n[tool.poetry.dependencies]\n{dependencies}\n'


# Requirements


@pytest.mark.parametrize(
    ("extras", "advised"),
    [("a = ['idna>=2,<3']", "idna>=2,<3"), ("a = ['idna<3']\nb = ['idna>=3']", "idna"), ("test = ['idna==2']", "idna")],
)
def test_a_requirement_keeps_the_bounds_that_the_extras_agree_on(tmp_path, extras, advised):
    files = project("web", {"web.py": "import idna\n"}, tail=f"[project.optional-dependencies]\n{extras}")
    assert only_finding(tmp_path, files).remedy.startswith(f'add "{advised}" to project.dependencies')


@pytest.mark.parametrize(
    ("settings", "entry"),
    [
        (
            pyproject("web", requires=["base"], tail="[tool.uv.sources]\nbase.path = '../base'"),
            '`core = { path = "../core", editable = true }` under [tool.uv.sources]',
        ),
        (poetry("web", "base.path = '../base'"), '`core = { path = "../core", develop = true }` under [tool.poetry'),
    ],
    ids=["uv", "poetry"],
)
def test_a_sibling_comes_by_its_path_where_the_others_do(tmp_path, settings, entry):
    files = CORE | project("base", {"base.py": CODE})
    files |= {"web/pyproject.toml": settings, "web/web/__init__.py": "import core\n"}
    assert entry in only_finding(tmp_path, files).remedy


def test_a_ros_package_requires_a_sibling_in_its_manifest(tmp_path):
    files = CORE | project("web", IMPORTS_CORE) | {f"{name}/package.xml": "<package/>" for name in ("core", "web")}
    assert only_finding(tmp_path, files).remedy == "add `<exec_depend>core</exec_depend>` to web/package.xml"


UNNAMED = {"lib/setup.py": setup_py("name=sys.argv[1], packages=['core']"), "lib/core/__init__.py": CODE}


def test_a_folder_is_not_advised_in_place_of_a_name_that_is_not_known(tmp_path):
    [error] = nslint.check(write(tmp_path, UNNAMED | project("web", IMPORTS_CORE))).errors
    assert error.message == "web imports core, but does not require the project in lib"
    assert error.remedy == "require it by the name that its build gives it, which lib/setup.py works out"


def test_any_outside_requirement_may_be_the_sibling_whose_name_is_not_known(tmp_path):
    report = nslint.check(write(tmp_path, UNNAMED | project("web", IMPORTS_CORE, ["acme-kernel"])))
    assert (report.errors, [unjudged.module for unjudged in report.unjudged]) == ((), ["core"])


def test_a_root_project_whose_name_is_not_known_is_called_that(tmp_path):
    files = {"setup.py": setup_py("name=sys.argv[1], packages=['web']")} | IMPORTS_CORE | CORE
    [error] = nslint.check(write(tmp_path, files)).errors
    assert error.message == "the root project imports core, but does not require core"


def test_every_sibling_that_has_the_requirement_is_counted(tmp_path):
    files = project("web", {"web.py": "import idna\n"})
    files |= project("a", {"a.py": CODE}, ["idna"]) | project("b", {"b.py": CODE}, ["idna"])
    assert only_finding(tmp_path, files).message == "web imports idna, but only a and 1 more require it"


WITH_EXTRA = project(
    "core", {"core/__init__.py": CODE, "core/net.py": "import idna\n"}, tail="optional-dependencies.net = ['idna']"
)


def test_each_dependent_that_lacks_an_extra_has_a_finding_but_not_its_own_dependents(tmp_path):
    files = WITH_EXTRA | project("top", {"top.py": "import a\n"}, ["a"])
    for name in "ab":
        files |= project(name, {f"{name}.py": "import core.net\n"}, ["core"])
    findings = nslint.check(write(tmp_path, files)).errors
    assert [(finding.path, finding.remedy.partition(",")[0]) for finding in findings] == [
        (f"{name}/pyproject.toml", f"have {name} require `core[net]`") for name in "ab"
    ]


def test_a_command_of_the_library_is_not_hidden_behind_a_dependent(tmp_path):
    tail = "optional-dependencies.net = ['idna']\nscripts.core = 'core.cli:main'"
    sources = {"core/__init__.py": CODE, "core/net.py": "import idna\n", "core/cli.py": "import idna\nmain = print\n"}
    files = project("core", sources, tail=tail) | project("a", {"a.py": "import core.net\n"}, ["core"])
    assert only_finding(tmp_path, files).path == "core/src/core/cli.py"


@pytest.mark.parametrize("dependent", ["a", "z"])
def test_a_library_that_fails_without_its_extra_is_blamed_and_not_its_dependent(tmp_path, dependent):
    files = WITH_EXTRA | {"core/src/core/__init__.py": "import core.net\n"}
    files |= project(dependent, {f"{dependent}.py": "import core\n"}, ["core"])
    assert only_finding(tmp_path, files).remedy.startswith('add "idna" to project.dependencies in core/')


@pytest.mark.parametrize(
    "files",
    [
        project("a", {"a.py": "import idna\n"}, ["core"]),
        project("a", {"a.py": "import core.net\n"}, ["core"]) | {"a/Dockerfile": "", "a/requirements.txt": "idna\n"},
    ],
    ids=["it is not the sibling that imports it", "an application lists it elsewhere"],
)
def test_an_extra_of_a_sibling_is_not_at_stake(tmp_path, files):
    assert nslint.check(write(tmp_path, WITH_EXTRA | files)).findings == ()


@pytest.mark.parametrize("requires", [["core[net]"], ["core", "requests"]])
def test_an_extra_of_a_sibling_is_not_missed_where_it_is_asked_for_or_may_come_anyway(tmp_path, requires):
    assert (
        nslint.check(write(tmp_path, WITH_EXTRA | project("a", {"a.py": "import core.net\n"}, requires))).findings == ()
    )


def test_two_fixes_do_not_make_a_cycle(tmp_path):
    report = nslint.check(write(tmp_path, CORE | project("web", IMPORTS_CORE) | {"core/src/core/up.py": "import web"}))
    assert [finding.remedy.split()[:2] for finding in report.findings] == [["add", '"core"'], ["import", "it"]]


def test_a_requirement_that_is_only_presumed_makes_no_cycle(tmp_path):
    files = project("host", {"host.py": "import first\n"})
    for name in ("first", "second"):
        files |= project(name, {f"{name}.py": CODE}, tail=f"entry-points.host.{name} = '{name}'")
    assert only_finding(tmp_path, files).remedy == 'add "first" to project.dependencies in host/pyproject.toml'


@pytest.mark.parametrize("workspace", ["", "[tool.uv.workspace]\nmembers = ['*']"])
def test_uv_is_blamed_for_an_ignored_bound_only_in_a_workspace(tmp_path, workspace):
    files = CORE | project("web", IMPORTS_CORE, ["core<1"]) | {"pyproject.toml": workspace}
    assert ("uv sync" in only_finding(tmp_path, files).notes[0]) == bool(workspace)


# Guesses at what was meant


@pytest.mark.parametrize(("code", "is_advised"), [("class Chart: ...", True), ("from a import *", True), (CODE, False)])
def test_a_similar_module_is_advised_only_if_it_may_have_the_name(tmp_path, code, is_advised):
    files = project("web", {"web/__init__.py": "from web.plot import Chart\n", "web/plots.py": code})
    assert ("web.plots" in only_finding(tmp_path, files).remedy) == is_advised


@pytest.mark.parametrize(
    ("code", "other_command", "is_advised"),
    [("def main(): ...", "", True), (CODE, "", False), ("def main(): ...", "scripts.real = 'web.server:main'", False)],
)
def test_a_command_is_not_sent_to_a_module_that_lacks_its_function_or_serves_another(
    tmp_path, code, other_command, is_advised
):
    tail = f"scripts.mock = 'web.servers:main'\n{other_command}"
    files = project("web", {"web/__init__.py": "", "web/server.py": code}, tail=tail)
    assert ("web.server," in only_finding(tmp_path, files).remedy) == is_advised


@pytest.mark.parametrize(("code", "is_advised"), [("class Chart: ...", True), ('"""\nclass Chart: ...\n"""', False)])
def test_a_name_has_moved_only_to_where_code_defines_it(tmp_path, code, is_advised):
    sources = {"web/__init__.py": "from web.plot import Chart\n", "web/plot.py": "", "web/drawing.py": code}
    assert ("web.drawing" in only_finding(tmp_path, project("web", sources)).remedy) == is_advised


def test_a_command_is_not_sent_to_the_main_function_of_another_script(tmp_path):
    files = project("web", {"web/cli.py": "", "web/wipe.py": "def main(): ..."}, tail="scripts.web = 'web.cli:main'")
    assert only_finding(tmp_path, files).remedy == "correct the name, or remove the entry point"


def test_a_corrected_import_is_not_for_code_that_runs_in_place(tmp_path):
    files = project("web", {"web/__init__.py": "from src.web import views\n", "web/views.py": CODE})
    assert only_finding(tmp_path, files).remedy == (
        "write `from web import views`, unless the code is meant to run from its folder without being installed"
    )


def test_one_statement_is_one_import_of_a_cycle(tmp_path):
    sources = {
        "web/__init__.py": "from web.views import a, b\nx = y = 1\n",
        "web/views.py": "from web import x, y\na = b = 1\n",
    }
    assert not any("more import" in note for note in only_finding(tmp_path, project("web", sources)).notes)


# Wheels


def test_settings_for_src_are_not_advised_where_they_would_drop_a_package(tmp_path):
    files = {"pyproject.toml": pyproject("feeds", "setuptools", tail="[tool.setuptools.packages.find]")}
    files |= {"connector/__init__.py": CODE, "src/jobs/__init__.py": CODE}
    assert only_finding(tmp_path, files).remedy == "move the code to jobs/"


def test_a_package_is_not_named_after_a_source_folder(tmp_path):
    files = {"src/pyproject.toml": poetry("kit", ""), "src/__init__.py": "", "src/utils/dates.py": CODE}
    assert "into src/src/kit/" in only_finding(tmp_path, files).remedy


@pytest.mark.parametrize(
    ("ignored", "command", "rules"),
    [("", "", ["empty-wheel"]), ("client/", "", []), ("client/", "scripts.x = 'client.cli:main'\n", ["empty-wheel"])],
)
def test_a_generated_package_is_not_the_folder_around_it(tmp_path, ignored, command, rules):
    files = {
        "client/pyproject.toml": pyproject(
            "sdk", "setuptools", tail=f"{command}[tool.setuptools]\npackages = ['facade']"
        ),
        "client/.gitignore": ignored,
        "client/__init__.py": "",
        "client/facade/__init__.py": "def connect():\n    import client\n",
    }
    assert [finding.rule for finding in nslint.check(write(tmp_path, files)).findings] == rules


def test_hatchling_is_given_only_top_level_packages(tmp_path):
    tail = f"{HATCH_WHEEL}packages = ['web']\nforce-include = {{ 'acme/a' = 'acme/a' }}"
    files = {"pyproject.toml": pyproject("web", tail=tail), "web/__init__.py": "import acme.b\n"}
    files |= {f"acme/{name}/__init__.py": CODE for name in "ab"}
    assert only_finding(tmp_path, files).remedy == 'add "acme" to tool.hatch.build.targets.wheel.packages'


def test_a_search_outside_the_project_is_not_advised(tmp_path):
    files = {
        "ci/pyproject.toml": pyproject("ci", "setuptools", tail="[tool.setuptools.package-dir]\nci = '../ci'"),
        "ci/reverts.py": "import stats.counts\n",
        "stats/counts.py": CODE,
    }
    assert only_finding(tmp_path, files).remedy == "add it to the project's packages, together with ci"


def test_a_stray_package_that_the_wheel_imports_is_not_to_be_left_out(tmp_path):
    files = project("web", {"web/__init__.py": "import scripts.limits\n", "scripts/limits.py": CODE})
    assert only_finding(tmp_path, files).remedy.startswith("move scripts below the project's own package")


def test_data_is_listed_where_the_other_data_is(tmp_path):
    files = {
        "pyproject.toml": pyproject("web", "setuptools"),
        "setup.py": setup_py("packages=['web'], package_data={'web': ['*.css']}"),
        "web/__init__.py": "import pathlib\n(pathlib.Path(__file__).parent / '[id].json').read_text()\n",
        "web/[id].json": "{}",
    }
    assert only_finding(tmp_path, files).remedy == 'list "[[]id].json" for "web" in the `package_data` of setup.py'


def test_an_sdist_that_has_the_package_does_not_lack_the_code(tmp_path):
    tail = f"{HATCH_WHEEL}force-include = {{ '../tools/parser.py' = 'web/parser.py' }}"
    files = {"web/pyproject.toml": pyproject("web", tail=tail), "web/web/__init__.py": CODE, "tools/parser.py": CODE}
    [finding] = nslint.check(write(tmp_path, files), select=["lost-in-sdist"]).findings
    assert finding.message.endswith("which lacks ../tools/parser.py")
    assert finding.remedy.startswith("have the settings name a copy of it")


def test_a_fix_that_changes_nothing_is_not_explained_by_the_finding_itself(tmp_path):
    files = {"setup.py": setup_py("name='web', packages=find_packages()"), "core.py": CODE} | IMPORTS_CORE
    assert not any("does not help" in note for note in only_finding(tmp_path, files).notes)


# Shared names


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_one_file_that_is_seen_through_links_does_not_hide_itself(tmp_path):
    files = {"src/acme/__init__.py": ""}
    for name in "ab":
        tail = f"{HATCH_WHEEL}sources = ['src']\nonly-include = ['src/acme/{name}']"
        files |= {f"src/acme/{name}/__init__.py": CODE, f"{name}/pyproject.toml": pyproject(f"acme-{name}", tail=tail)}
    write(tmp_path, files)
    for name in "ab":
        (tmp_path / name / "src").symlink_to("../src")
    assert nslint.check(tmp_path).findings == ()


def test_a_project_that_reserves_a_name_is_no_reason_to_rename_the_others(tmp_path):
    files = project("a", {"kit/__init__.py": '__version__ = "1"'}, name="kit")
    finding = only_finding(tmp_path, files | project("b", {"kit/b.py": CODE}, name="kit-b"))
    assert finding.message == "this file hides kit.b wherever kit is installed"
    assert finding.remedy.startswith("if the project only reserves the name, have it ship no module")
