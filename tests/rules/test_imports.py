"""The rules on imports: how grave a failing import is, and the healthy code that looks like one."""

import pytest

import nslint
from tests.audit.support import wheel_files, written_environment
from tests.support.trees import EXTEND_PATH, commit_all, git, project, pyproject, write

INIT = "web/src/acme/web/__init__.py"
CORE = project("core", {"acme/core/__init__.py": "RATE = 1\n"}, name="acme-core")


def web(init="", requires=(), tail="", **modules):
    sources = {"acme/web/__init__.py": init} | {f"acme/web/{name}.py": text for name, text in modules.items()}
    return CORE | project("web", sources, requires, "acme-web", tail)


def verdicts(root):
    return [(finding.rule, finding.severity, finding.path, finding.line) for finding in nslint.check(root).findings]


EXTRA = '[project.optional-dependencies]\nrates = ["acme-core"]'
HEALTHY = {
    "declared": web("import acme.core\n", ["acme-core"]),
    "declared in another spelling": web("import acme.core\n", ["Acme_Core>=1"]),
    "an extra, for a module that nothing loads": web(tail=EXTRA, rates="import acme.core\n"),
    "a module that nothing loads, and that says which sibling it needs": web(
        "PORT = 80\n",
        rates="try:\n    import acme.core\nexcept ImportError:\n    raise ImportError('install acme-core')\n",
    ),
    "a portion from another repository": web("import acme.billing\n", ["acme-billing"]),
    "an outside package": web("import requests\n"),
    "a name that the package binds": web("from acme.core import RATE\n", ["acme-core"]),
    "a command in a sibling, where only a build knows the requirements": CORE
    | {
        "web/setup.py": "from setuptools import setup\nimport tools\n"
        'setup(name="web", py_modules=["web"], install_requires=tools.read(),\n'
        '      entry_points={"console_scripts": ["rate = acme.core:RATE"]})\n',
        "web/web.py": "",
    },
    "a module with a stub": web("from . import _speedups\n") | {"web/src/acme/web/_speedups.pyi": ""},
    "a module that protoc writes": web("from . import tax_pb2\n") | {"protos/tax.proto": ""},
    "a module that the package supplies": web(
        "import sys\nsys.modules[__name__ + '.moves'] = sys\n", page="import acme.web.moves\n"
    ),
}


@pytest.mark.parametrize("files", HEALTHY.values(), ids=HEALTHY)
def test_look_alikes_get_no_finding(tmp_path, files):
    assert verdicts(write(tmp_path, files)) == []


@pytest.mark.parametrize(("module", "rules"), [("acme.core", ["unmet-requirement"]), ("acme.core.old", [])])
def test_a_bound_lags_on_purpose_where_only_an_older_release_can_have_the_module(tmp_path, module, rules):
    files = web(f"import {module}\n", ["acme-core<1"])
    assert [verdict[0] for verdict in verdicts(write(tmp_path, files))] == rules


@pytest.mark.parametrize("text", ["\nimport acme.core\n", "\ufeff\r\nimport acme.core\r\n", "\rimport acme.core\r"])
def test_the_line_is_found_however_the_file_was_saved(tmp_path, text):
    assert verdicts(write(tmp_path, web(text))) == [("undeclared-sibling", "error", INIT, 2)]


def test_an_extra_does_not_excuse_the_package_itself(tmp_path):
    [finding] = nslint.check(write(tmp_path, web("import acme.core\n", tail=EXTRA))).errors
    assert "Only an extra brings acme-core." in finding.notes


def test_a_pair_of_distributions_gets_one_finding_with_the_line_to_add(tmp_path):
    files = web("from . import page\n", page="import acme.core\n", admin="from acme import core\n")
    [finding] = nslint.check(write(tmp_path, files)).findings
    assert (finding.severity, finding.path) == ("error", "web/src/acme/web/page.py")
    assert finding.remedy == 'add "acme-core" to project.dependencies in web/pyproject.toml'


@pytest.mark.parametrize(
    ("statement", "rule"),
    [
        ("from src.acme.web.page import X", "missing-module"),
        ("from web.src.acme.web.page import X", "missing-module"),
        ("from ...above import X", "missing-module"),
        ("from tests.helpers import X", "unshipped-portion"),
    ],
)
def test_what_imports_only_in_the_checkout_is_an_error(tmp_path, statement, rule):
    files = web(statement, page="X = 1\n") | {"web/tests/__init__.py": "", "web/tests/helpers.py": "X = 1\n"}
    assert [verdict[:2] for verdict in verdicts(write(tmp_path, files))] == [(rule, "error")]


INSTALLED = {
    "a vendored copy on sys.path": {
        "lib/__init__.py": "import sys\nsys.path.append(__path__[0] + '/_vendor')\nimport tiny\n",
        "lib/_vendor/tiny.py": "",
    },
    "a dependency's vendored copy": {
        "lib/__init__.py": "from . import paths\nimport tiny\n",
        "lib/paths.py": "",
        "lib/_vendor/tiny/__init__.py": "",
        "lib-1.0.dist-info/INSTALLER": "pip",
    },
    "a fallback beside an extension": {
        "lib/__init__.py": "from . import fast\n",
        "lib/fast.abi3.so": "",
        "lib/fast.py": "from . import _absent\n",
    },
}


@pytest.mark.parametrize("files", INSTALLED.values(), ids=INSTALLED)
def test_installed_look_alikes_get_no_finding(tmp_path, files):
    written_environment(tmp_path, wheel_files("lib", files))
    assert nslint.check(tmp_path, venv=tmp_path / "env").findings == ()


def test_a_marker_for_type_checkers_that_is_left_out(tmp_path):
    settings = pyproject("web", tail='[tool.hatch.build.targets.wheel]\ninclude = ["web/*.py"]')
    files = {"pyproject.toml": settings, "web/__init__.py": "", "web/py.typed": ""}
    assert verdicts(write(tmp_path, files)) == [("unshipped-data", "warning", "web/py.typed", 1)]


@pytest.mark.parametrize(
    ("requirement", "doubt"),
    [("acme-billing", "acme-billing is not in this repository"), ("acme-mail<1", "another release of acme-mail")],
)
def test_a_requirement_that_may_bring_the_sibling_makes_a_warning(tmp_path, requirement, doubt):
    files = web("import acme.core\n", [requirement]) | project("mail", {"acme/mail.py": ""}, name="acme-mail")
    [finding] = nslint.check(write(tmp_path, files), ignore=["unmet-requirement"]).findings
    assert (finding.rule, finding.severity) == ("undeclared-sibling", "warning")
    assert any(doubt in note for note in finding.notes)


def test_a_tool_of_the_repository_gets_a_warning(tmp_path):
    files = CORE | project("tools/release", {"release/__init__.py": "import acme.core\n"})
    assert [verdict[:2] for verdict in verdicts(write(tmp_path, files))] == [("undeclared-sibling", "warning")]


def test_a_marker_for_type_checkers_beside_the_project_file(tmp_path):
    assert verdicts(write(tmp_path, web("X = 1\n") | {"web/py.typed": ""})) == [
        ("unshipped-data", "warning", "web/py.typed", 1)
    ]


def test_a_function_that_imports_what_the_wheel_leaves_out(tmp_path):
    files = {"pyproject.toml": pyproject("web", "setuptools", tail='[tool.setuptools]\npackages = ["web"]')}
    files |= {"web/__init__.py": "def run():\n    from .scripts import job\n", "web/scripts/__init__.py": "job = 1\n"}
    assert [verdict[:2] for verdict in verdicts(write(tmp_path, files))] == [("unshipped-portion", "error")]


def test_a_renamed_module_is_named(tmp_path):
    [finding] = nslint.check(write(tmp_path, web("from .render import page\n", renderer="page = 1\n"))).errors
    assert finding.rule == "missing-module"
    assert "acme.web.renderer" in finding.remedy


def test_a_submodule_that_is_not_checked_out_may_hold_the_module(tmp_path):
    root = commit_all(write(tmp_path, web("from .vendored.parser import parse\n")))
    assert verdicts(root) == [("missing-module", "error", INIT, 1)]
    (root / "web/src/acme/web/vendored").mkdir()
    git(root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},web/src/acme/web/vendored")
    unread = [("undetermined", "warning", "web/src/acme/web/vendored", 1)]
    assert verdicts(root) == unread
    assert [finding.rule for finding in nslint.check(root, staged=True).findings] == ["undetermined"]


def test_a_loaded_module_whose_imports_cannot_be_read_is_named(tmp_path):
    files = web("from . import page\n", page="import os; import acme.core\nimport (\n", spare="import os; (\n")
    assert verdicts(write(tmp_path, files)) == [("undetermined", "warning", "web/src/acme/web/page.py", 2)]


@pytest.mark.parametrize("statement", ["import acme-core", "from acme-core import RATE"])
def test_an_import_of_a_distributions_name_is_no_pass(tmp_path, statement):
    assert [verdict[2:] for verdict in verdicts(write(tmp_path, web(f"\n{statement}\n")))] == [(INIT, 2)]


def test_a_command_in_a_module_that_is_left_out_gets_the_advice_that_ships_it(tmp_path):
    settings = '[project]\nname = "web"\nversion = "1"\nscripts = {web = "web.commands.run:main"}\n'
    files = {"pyproject.toml": f'{settings}[tool.setuptools]\npackages = ["web"]\n', "web/__init__.py": ""}
    files |= {"web/commands/__init__.py": "", "web/commands/run.py": "def main(): ...\n"}
    [finding] = nslint.check(write(tmp_path, files), select=["broken-entry-point"]).findings
    assert finding.remedy == 'add "web.commands" to `packages`'


@pytest.mark.parametrize(("requires", "rules"), [(["acme-host"], []), ([], ["undeclared-sibling"])])
def test_among_many_copies_of_an_init_only_the_installed_ones_count(tmp_path, requires, rules):
    files = project("host", {"acme/__init__.py": f"{EXTEND_PATH}RATE = 1\n"}, name="acme-host")
    for number in range(12):
        files |= project(f"p{number}", {"acme/__init__.py": EXTEND_PATH, f"acme/p{number}.py": ""}, ["acme-host"])
    files |= project("web", {"acme/web/__init__.py": "from acme import RATE\n"}, requires, "acme-web")
    assert [verdict[0] for verdict in verdicts(write(tmp_path, files)) if verdict[2] == INIT] == rules


def test_a_similar_module_is_found_at_the_end_of_a_large_package(tmp_path):
    sources = {f"shop/model_{number}.py": "" for number in range(600)} | {"shop/wishlist.py": ""}
    [finding] = nslint.check(
        write(tmp_path, project("shop", sources | {"shop/__init__.py": "import shop.wishlists"}))
    ).findings
    assert "there is shop.wishlist." in " ".join(finding.notes)


@pytest.mark.parametrize("addition", ["", "EXTRA = 1\n"])
def test_a_package_whose_init_two_wheels_ship_has_no_cycle_by_that(tmp_path, addition):
    init = "from sdk.counting.service import Service\n"
    service = "from sdk.counting import messages\nService = 1\n"
    sources = {"sdk/counting/__init__.py": "", "sdk/counting/messages.py": "", "sdk/counting/service.py": service}
    files = project("sdk", sources | {"sdk/__init__.py": init})
    files |= project("app", {"sdk/__init__.py": init + addition}, ["sdk"])
    assert nslint.check(write(tmp_path, files), select=["import-cycle"]).findings == ()


@pytest.mark.parametrize(("last", "rules"), [("import acme.web._first\n", []), ("from ._first import A\n", ["cycle"])])
def test_a_cycle_of_private_modules_counts_only_if_no_way_into_it_works(tmp_path, last, rules):
    modules = {"_first": "from ._second import B\nA = 1\n", "_second": "from ._third import C\nB = 1\n"}
    found = verdicts(write(tmp_path, web(**modules, _third=f"{last}C = 1\n")))
    assert [rule.removeprefix("import-") for rule, *_ in found] == rules
