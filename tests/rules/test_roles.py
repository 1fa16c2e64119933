"""What each distribution is taken for, and what that does to its findings."""

import os

import pytest

import nslint
from tests.support.trees import nslint as run
from tests.support.trees import nslint_json, project, pyproject, write

CODE = "VALUE = 1\n"
CORE = project("core", {"acme_core/__init__.py": CODE}, name="acme-core")
CLASSIFIERS = 'classifiers = ["Programming Language :: Python"]'
COMMAND = 'scripts.shop = "shop:VALUE"'
IMAGE = {"Dockerfile": "FROM python\nCOPY . .\n"}
OFFER = {"README.md": "Run `pip install shop`."}
WORKSPACE = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["*"]\n'}
USES_CORE = "from acme_core import VALUE\n"


def shop(beside=(), code=CODE, folder="shop", **options):
    """With these files beside its project file, and a sibling."""
    files = project(folder, {"shop/__init__.py": code}, **options)
    return CORE | files | {f"{folder}/{name}": text for name, text in dict(beside).items()}


def verdicts(root, files):
    return [(finding.severity, finding.rule) for finding in nslint.check(write(root, files)).findings]


ROLES = {
    "no sign": (shop(), "library", "set up to be built"),
    "an image": (shop(IMAGE), "application", "Dockerfile"),
    "an image for its tests": (shop({"Dockerfile.test": ""}), "library", "set up to be built"),
    "an image, but required": (shop(IMAGE) | project("web", {"web.py": ""}, ["shop"]), "library", "web requires it"),
    "an image, and a template's classifiers": (shop(IMAGE, tail=f"{CLASSIFIERS}\n{COMMAND}"), "application", "Docker"),
    "an image, but a command on offer": (shop(IMAGE | OFFER, tail=COMMAND), "library", "readme"),
    "an image above": (shop() | {"docker/Dockerfile": "COPY shop/ /app"}, "application", "docker/Dockerfile"),
    "an image that has its folder in a variable": (
        shop() | {"docker/dockerfiles/shop.Dockerfile": "ENV SOURCE_PATH=shop\nCOPY $SOURCE_PATH ."},
        "application",
        "shop.Dockerfile",
    ),
    "an image above that only locks it": (shop() | {"Dockerfile": "COPY shop/pyproject.toml ."}, "library", "built"),
    "a target of Bazel": (shop({"BUILD.bazel": ""}), "managed", "BUILD.bazel"),
    "a start script": (shop({"main.py": ""}), "application", "main.py"),
    "a start script, but released": (shop({"main.py": "", "CHANGELOG.md": ""}), "library", "changelog"),
    "classifiers in a comment": (shop({"main.py": ""}, tail=f"# {CLASSIFIERS}"), "application", "main.py"),
    "a manifest of ROS": (shop({"package.xml": ""}), "managed", "package.xml"),
    "a Debian package": (shop({"debian/control": ""}), "managed", "debian/control"),
    "a folder of requirements": (shop({"requirements/base.in": "idna"}), "application", "requirements/base.in"),
    "applications all around": (
        shop() | {"core/Procfile": ""} | shop(IMAGE, folder="api") | shop(IMAGE, folder="web"),
        "application",
        "most siblings",
    ),
    "an RPM with all requirements": (shop({"shop.spec": ""}, tail=CLASSIFIERS), "managed", "shop.spec"),
    "an RPM of a library": (shop({"shop.spec": ""}, requires=["idna"], tail=CLASSIFIERS), "library", "classifiers"),
    "a bundle": (shop(tail='[tool.briefcase]\nbundle = "example"'), "application", "Briefcase"),
    "somebody else's": (shop(folder="third_party/shop"), "sample", "third_party"),
    "a list of requirements": (shop({"requirements.txt": "idna"}), "application", "requirements.txt"),
    "a tool": (shop(folder="tools/shop"), "application", "tools"),
    "a tool with classifiers": (shop(folder="tools/shop", tail=CLASSIFIERS), "application", "tools"),
    "a tool on offer": (shop(OFFER, folder="tools/shop"), "library", "readme"),
    "a project file among the tools, for code that lies elsewhere": (
        project("ci/shop", {}, tail="[tool.hatch.build.force-include]\n'../../shop' = 'shop'")
        | {"shop/__init__.py": CODE}
        | project("core", {"core.py": CODE}),
        "library",
        "set up to be built",
    ),
    "a tool with a changelog": (shop({"CHANGELOG.md": ""}, folder="tools/shop"), "application", "tools"),
    "the same, among mostly tools": (
        shop({"CHANGELOG.md": ""}, folder="tools/shop") | project("tools/tax", {"tax.py": CODE}),
        "library",
        "changelog",
    ),
    "an image of one member": (shop() | {"api.Dockerfile": "RUN uv sync --package shop"}, "application", "api.Docker"),
    "a readme on adding to it": (
        shop({"main.py": ""}) | {"README.md": "uv add --package shop idna"},
        "application",
        "",
    ),
    "a product about tutorials": (shop(folder="packages/tutorial", name="shop"), "library", "built"),
    "a sibling in a layer": (
        shop(tail='[dependency-groups]\nlayer = ["acme-core"]'),
        "application",
        "dependency group",
    ),
    "a sibling for its tests": (shop(tail='[dependency-groups]\ntest = ["acme-core"]'), "library", "built"),
    "an experiment": (shop(folder="tools/sandbox/shop"), "sample", "sandbox"),
    "a relic": (shop(folder="old-archive/shop"), "sample", "archive"),
    "no code": (CORE | {"shop/pyproject.toml": pyproject("shop", requires=["acme-core"])}, "metapackage", "no package"),
    "a portion": (
        project("shop", {"acme/shop/__init__.py": ""})
        | project("tax", {"acme/tax/__init__.py": ""})
        | {"shop/Dockerfile": ""},
        "library",
        "namespace acme",
    ),
    "a lock and a name in common": (
        shop({"uv.lock": ""}) | project("other", {"shop/__init__.py": ""}),
        "application",
        "lock file",
    ),
    "the last setting that matches": (
        shop(IMAGE) | {"nslint.toml": '[roles]\n"*" = "sample"\n"/shop" = "managed"'},
        "managed",
        "setting",
    ),
}


@pytest.mark.parametrize(("files", "role", "evidence"), ROLES.values(), ids=ROLES)
def test_the_list_shows_a_role_and_its_evidence(tmp_path, files, role, evidence):
    listed = nslint_json(write(tmp_path, files), "list")["distributions"]
    [record] = [record for record in listed if record["name"] == "shop"]
    assert record["role"] == role
    assert evidence in record["role_evidence"]


@pytest.mark.parametrize(
    ("readme", "role"),
    [
        ("    uv tool install -U 'Shop[all]>=1'\r\n", "library"),
        ("$ pip install idna shop==1.0", "library"),
        ("[![](https://img.shields.io/pypi/v/shop.svg)]", "library"),
        ("https://pypi.example/project/shop/", "library"),
        ("pip install -e shop", "application"),
        ("pip install shop/ ./shop shop-tools", "application"),
        ("pip install idna && shop --help", "application"),
    ],
)
def test_the_readme_at_the_root_may_offer_a_project(tmp_path, readme, role):
    listed = nslint.list_distributions(write(tmp_path, shop({"main.py": ""}) | {"README.md": readme}))
    assert [(info.role, "readme" in info.role_evidence) for info in listed[1:]] == [(role, role == "library")]


def test_a_root_that_copies_its_members_folders_is_not_judged_by_their_imports(tmp_path):
    files = project("libs/core", {"core/__init__.py": "from core.rates import VALUE\n", "core/rates.py": CODE})
    files["pyproject.toml"] = pyproject("all", tail='[tool.hatch.build.targets.wheel]\ninclude = ["libs"]')
    assert nslint.check(write(tmp_path, files)).errors == ()


def test_a_module_that_wraps_a_library_of_its_name_is_not_the_one_meant(tmp_path):
    assert verdicts(tmp_path, shop({"src/shop/idna.py": "import idna\n", "src/shop/web.py": "import idna\n"})) == []


@pytest.mark.parametrize(("folder", "severity"), [("scripts", "warning"), ("rates", "error")])
def test_an_editable_install_may_lack_the_scripts_that_the_wheel_carries(tmp_path, folder, severity):
    tail = f'[tool.hatch.build.targets.wheel.force-include]\n{folder} = "shop/extra/{folder}"'
    assert verdicts(tmp_path, shop({f"{folder}/run.py": CODE}, tail=tail)) == [(severity, "editable-differs")]


def test_a_part_of_a_namespace_is_checked_in_a_sandbox_too(tmp_path):
    files = project("sandbox/runner", {"acme/runner/__init__.py": USES_CORE}, name="acme-runner")
    assert verdicts(tmp_path, CORE | files) == [("error", "undeclared-sibling")]


def test_an_empty_wheel_in_a_namespace_is_one_finding_with_those_that_import_from_it(tmp_path):
    finds_nothing = '[tool.setuptools.packages.find]\nwhere = ["src"]\nnamespaces = false'
    files = {"core/pyproject.toml": pyproject("acme-core", "setuptools", tail=finds_nothing)}
    files |= {"core/src/acme/core/__init__.py": CODE}
    files |= project("web", {"acme/web/__init__.py": "import acme.core\n"}, ["acme-core"], "acme-web")
    assert verdicts(tmp_path, files) == [("error", "empty-wheel")]


@pytest.mark.parametrize(("names", "severities"), [("ab", ["error", "error"]), ("abc", ["warning"])])
def test_plugins_may_all_leave_an_outside_host_to_an_extra(tmp_path, names, severities):
    files = {}
    for name in names:
        files |= project(name, {f"{name}.py": "import idna\n"}, tail='optional-dependencies.host = ["idna"]')
    assert [severity for severity, _ in verdicts(tmp_path, files)] == severities


@pytest.mark.parametrize(("group", "rules"), [("pytest11", []), ("other", ["undeclared-dependency"])])
def test_a_plugin_has_the_host_that_its_group_names(tmp_path, group, rules):
    files = shop(code="import pytest\n", tail=f'entry-points.{group}.shop = "shop"') | WORKSPACE
    files |= project("checks", {"checks.py": ""}, ["pytest"])
    assert [rule for _, rule in verdicts(tmp_path, files)] == rules


@pytest.mark.parametrize(("root_file", "has_errors"), [("WORKSPACE", False), ("README", True)])
def test_bazel_may_gather_the_code_of_a_wheel(tmp_path, root_file, has_errors):
    files = {"pip/pyproject.toml": pyproject("shop", "setuptools", tail=f"{CLASSIFIERS}\n{COMMAND}"), "pip/BUILD": ""}
    assert bool(nslint.check(write(tmp_path, CORE | files | {root_file: ""})).errors) == has_errors


def test_a_folder_of_loose_modules_makes_no_namespace(tmp_path):
    files = project("search", {"functions/__init__.py": "", "functions/query.py": CODE})
    files |= project("notifier", {"functions/alarms.py": CODE, "functions/slack.py": CODE})
    assert nslint.check(write(tmp_path, files)).errors == ()


@pytest.mark.parametrize(("other", "severity"), [("gpu", "warning"), ("docs", "error")])
def test_users_may_have_to_choose_between_extras(tmp_path, other, severity):
    tail = 'optional-dependencies = { cpu = [], docs = [], gpu = ["idna"] }\n'
    tail += f'[tool.uv]\nconflicts = [[{{ extra = "cpu" }}, {{ extra = "{other}" }}]]'
    assert verdicts(tmp_path, shop(code="import idna\n", tail=tail)) == [(severity, "undeclared-dependency")]


def test_relative_imports_that_all_lack_a_package_are_one_finding(tmp_path):
    files = project(
        "worker", {"tasks.py": "from .app import APP\nfrom .logs import LOG\n", "app.py": "", "logs.py": ""}
    )
    assert verdicts(tmp_path, files) == [("error", "missing-module")]


def test_a_sandbox_may_be_the_product(tmp_path):
    listed = nslint.list_distributions(
        write(tmp_path, CORE | project("sandbox/sdk", {"a.py": ""}, name="acme-sandbox"))
    )
    assert [info.role for info in listed] == ["library", "library"]


@pytest.mark.parametrize(
    ("start", "severity"),
    [
        ("", "error"),
        ('CMD ["/venv/bin/shop", "run"]', "error"),
        ('CMD ["gunicorn", "shop.web:app"]', "warning"),
        ('ENTRYPOINT ["./entrypoint.sh"]', "error"),
        ("CMD uvicorn shop.web:app --reload-dir /src/shop", "warning"),
    ],
)
def test_a_stale_command_is_an_error_unless_the_image_starts_something_else(tmp_path, start, severity):
    files = shop({"Dockerfile": f"RUN uv sync\n{start}\n"}, tail='scripts.shop = "shop.gone:main"')
    assert verdicts(tmp_path, files) == [(severity, "broken-entry-point")]


def test_a_development_root_runs_its_commands_from_its_folder(tmp_path):
    files = {"pyproject.toml": pyproject("dev", "poetry", ["acme-core"], tail='scripts.lint = "checks.lint:main"')}
    files |= {"dev/__init__.py": "", "checks/lint.py": "main = print"}
    assert verdicts(tmp_path, CORE | files | {"nslint.toml": 'roles."." = "metapackage"'}) == [
        ("warning", "broken-entry-point")
    ]


@pytest.mark.parametrize(("requires", "severity"), [([], "warning"), (["acme"], "error")])
def test_add_ons_may_all_come_through_their_hosts_extras(tmp_path, requires, severity):
    extras = 'optional-dependencies = { pool = ["acme-pool"], fast = ["acme-fast"] }'
    files = project("host", {"acme/__init__.py": CODE}, name="acme", tail=extras)
    files |= project("pool", {"acme_pool.py": "import acme\n"}, name="acme-pool")
    files |= project("fast", {"acme_fast.py": "import acme\n"}, requires, name="acme-fast")
    assert set(verdicts(tmp_path, files)) == {(severity, "undeclared-sibling")}


@pytest.mark.parametrize(
    ("requiring", "importing", "has_errors"), [("", "abc", False), ("", "ab", True), ("d", "abc", True)]
)
def test_add_ons_may_all_count_on_their_users_to_have_the_host(tmp_path, requiring, importing, has_errors):
    files = project("host", {"acme/__init__.py": CODE}, name="acme-framework")
    for name in "abcd":
        requires = ["acme-framework"] * (name in requiring)
        files |= project(name, {f"acme_{name}.py": "import acme\n" * (name in importing)}, requires, f"acme-{name}")
    report = nslint.check(write(tmp_path, files))
    assert (bool(report.errors), bool(report.warnings)) == (has_errors, not has_errors)


@pytest.mark.parametrize(("tail", "severity"), [("", "warning"), ('scripts.costs = "costs:VALUE"', "error")])
def test_a_project_may_be_run_as_a_package_from_the_folder_above(tmp_path, tail, severity):
    settings = pyproject("shop", "setuptools", tail=f'{tail}\n[tool.setuptools]\npackages = ["costs"]')
    files = {"pyproject.toml": settings, "__init__.py": "", "__main__.py": "", "conf.py": CODE}
    files["costs/__init__.py"] = "from shop.conf import VALUE\nfrom ..conf import VALUE\n"
    [finding] = nslint.check(write(tmp_path, CORE | {f"shop/{path}": text for path, text in files.items()})).findings
    assert (finding.severity, finding.remedy) == (severity, "move the code into shop/src/shop/, and ship that package")


def test_a_service_may_have_the_package_name_of_the_products_library(tmp_path):
    files = project("sdk", {"acme/__init__.py": CODE, "acme/client.py": CODE}, name="acme")
    files |= project("api", {"acme/__init__.py": "", "acme/routes.py": CODE}, name="acme-api") | {"api/Dockerfile": ""}
    assert nslint.check(write(tmp_path, files)).errors == ()


@pytest.mark.parametrize(("module", "errors", "unjudged"), [("config", 0, ["config"]), ("other", 1, [])])
def test_the_users_of_a_library_may_supply_a_module(tmp_path, module, errors, unjudged):
    files = {"shop/pyproject.toml": pyproject("shop", "poetry"), "shop/shop/__init__.py": "import config\n"}
    files |= {"shop/config.py": CODE}
    for name, own_module in {"job": "config", "web": module}.items():
        files |= project(name, {f"{name}.py": "import shop\n", f"{own_module}.py": CODE}, ["shop"])
        files |= {f"{name}/Dockerfile": ""}
    report = nslint.check(write(tmp_path, files))
    assert (len(report.errors), [found.module for found in report.unjudged]) == (errors, unjudged)


def test_a_package_of_protocs_modules_may_bear_the_projects_name(tmp_path):
    files = project("lte", {"gateway/__init__.py": "from lte.protos import calls_pb2\n"}) | {"protos/calls.proto": ""}
    report = nslint.check(write(tmp_path, CORE | files))
    assert (report.findings, len(report.unjudged)) == ((), 1)


def test_entry_points_alone_are_no_project(tmp_path):
    files = {"generator/setup.cfg": "[options.entry_points]\nhost =\n  c = generator:C\n", "generator/generator.py": ""}
    assert [info.name for info in nslint.list_distributions(write(tmp_path, CORE | files))] == ["acme-core"]


@pytest.mark.parametrize(
    ("rule", "requires", "beside"),
    [("unmet-requirement", ["acme-core<0.0.1"], "a"), ("unshipped-data", [], "py.typed")],
)
def test_one_mistake_in_many_projects_is_one_warning(tmp_path, rule, requires, beside):
    files = dict(CORE)
    for name in ("fees", "shop", "tax"):
        files |= project(name, {f"{name}/__init__.py": CODE}, requires) | {f"{name}/{beside}": ""}
    [finding] = nslint.check(write(tmp_path, files)).findings
    assert (finding.rule, [instance.distribution for instance in finding.instances]) == (rule, ["fees", "shop", "tax"])
    assert [found.distribution for found in nslint.check(tmp_path, only=["tax"]).findings] == ["tax"]
    write(tmp_path, {"nslint.toml": f'[[ignore-findings]]\nrule = "{rule}"\npath = "fees"\nreason = "retired"'})
    [finding] = nslint.check(tmp_path).findings
    assert [instance.distribution for instance in finding.instances] == ["shop", "tax"]


@pytest.mark.parametrize("role", ["library", "application", "managed", "metapackage", "sample"])
def test_a_deleted_module_is_an_error_for_every_role(tmp_path, role):
    files = shop(code="from . import gone\n") | {"nslint.toml": f'roles.shop = "{role}"'}
    assert verdicts(tmp_path, files) == [("error", "missing-module")]


@pytest.mark.parametrize(("beside", "severity"), [(IMAGE, "error"), ({}, "warning")])
def test_an_application_is_started_at_its_main_module(tmp_path, beside, severity):
    files = shop(beside | {"src/shop/main.py": "from . import gone\n"})
    assert verdicts(tmp_path, files) == [(severity, "missing-module")]


def test_a_cycle_that_its_package_always_enters_at_one_end_is_reported(tmp_path):
    sources = {
        "src/shop/views/__init__.py": "from .cart import CART\n",
        "src/shop/views/cart.py": "from .page import PAGE\nCART = 1\n",
        "src/shop/views/page.py": "from .cart import CART\nPAGE = 1\n",
    }
    assert verdicts(tmp_path, shop(IMAGE | sources)) == [("warning", "import-cycle")]


IN_GROUP = '[dependency-groups]\ndev = ["acme-core"]'
UNDECLARED = {
    "a library": ({}, "", "error"),
    "a library with it in a group": ({}, IN_GROUP, "error"),
    "a released library with it in a list": ({"requirements.txt": "acme-core"}, CLASSIFIERS, "error"),
    "a private library": ({}, 'classifiers = ["Private :: Do Not Upload"]', "warning"),
    "an application": (IMAGE, "", "warning"),
    "an image that installs the project": ({"Dockerfile": "RUN uv sync --no-dev"}, IN_GROUP, "error"),
    "the same, over two lines": ({"Dockerfile": "RUN pip install -q \\\r\n  '.[fast]'\r\n"}, IN_GROUP, "error"),
    "the same, from its copy": ({"Dockerfile": "COPY . /app/\nRUN pip install /app"}, IN_GROUP, "error"),
    "an image that installs something else": ({"Dockerfile": "RUN pip install idna && cp /a ."}, IN_GROUP, "warning"),
    "an image that installs all members": ({"Dockerfile": "RUN uv sync --all-packages"}, "", "warning"),
    "an image that installs its folder too": ({"Dockerfile": "RUN pip install ../core ."}, "", None),
    "an application with it in a list": (IMAGE | {"requirements.txt": "Acme_Core>=1"}, "", None),
    "an application with it in a comment": (IMAGE | {"requirements.txt": "# acme-core"}, "", "warning"),
    "an application with it in a list among its sources": (IMAGE | {"src/requirements.txt": "acme-core"}, "", None),
    "a function with a command and a layer": ({}, f'{COMMAND}\n[dependency-groups]\nlayer = ["acme-core"]', None),
    "a function with a layer": ({"handler.py": ""}, IN_GROUP, None),
    "a ROS package that names it": ({"package.xml": "<depend>acme_core</depend>"}, "", None),
    "a ROS package that does not": ({"package.xml": "<!-- acme_core -->"}, "", "warning"),
}


@pytest.mark.parametrize(("beside", "tail", "severity"), UNDECLARED.values(), ids=UNDECLARED)
def test_an_undeclared_sibling_is_an_error_where_the_requirements_are_relied_on(tmp_path, beside, tail, severity):
    found = verdicts(tmp_path, shop(beside, USES_CORE, tail=tail))
    assert found == ([(severity, "undeclared-sibling")] if severity else [])


def test_another_manifest_counts_with_what_it_brings(tmp_path):
    files = shop({"package.xml": "<depend>web</depend>"}, USES_CORE) | project("web", {"web.py": ""})
    assert verdicts(tmp_path, files | {"web/package.xml": "<depend>acme_core</depend>"}) == []


@pytest.mark.parametrize("beside", [{"package.xml": "<depend>acme_core</depend>"}, {"requirements.txt": "-e ../core/"}])
def test_names_are_looked_up_in_a_sibling_that_another_manifest_brings(tmp_path, beside):
    assert verdicts(tmp_path, shop(beside, "from acme_core import GONE\n")) == [("error", "missing-name")]


def test_a_pinned_sibling_may_have_other_names(tmp_path):
    assert verdicts(tmp_path, shop({"requirements.txt": "acme-core==0.9"}, "from acme_core import GONE\n")) == []


@pytest.mark.parametrize(("requiring", "expected"), [((), []), (("a", "b"), [("error", "undeclared-sibling")])])
def test_plugins_may_all_count_on_their_host(tmp_path, requiring, expected):
    files = dict(CORE)
    for name in "abc":
        entry_point = f'entry-points."acme_core.plugins".{name} = "{name}:VALUE"'
        files |= project(name, {f"{name}.py": USES_CORE}, ["acme-core"] if name in requiring else [], tail=entry_point)
    assert verdicts(tmp_path, files) == expected


@pytest.mark.parametrize(("group", "severity"), [("acme_core.plugins", "warning"), ("other", "error")])
def test_the_only_plugin_of_a_host_may_count_on_it(tmp_path, group, severity):
    files = shop(code=USES_CORE, tail=f'entry-points."{group}".shop = "shop:VALUE"')
    assert verdicts(tmp_path, files) == [(severity, "undeclared-sibling")]


def test_the_parts_that_a_host_requires_cannot_count_on_it(tmp_path):
    files = CORE | project("suite", {"suite.py": ""}, ["a", "b", "acme-core"])
    for name, code in {"a": USES_CORE, "b": CODE}.items():
        files |= project(name, {f"{name}.py": code}, tail=f'entry-points.suite.{name} = "{name}:VALUE"')
    assert verdicts(tmp_path, files) == [("error", "undeclared-sibling")]


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("worker", []),
        ("work", []),
        ("queues", [("warning", "undeclared-dependency")]),
        ("dev", [("error", "undeclared-dependency")]),
    ],
)
def test_a_command_may_belong_to_an_extra(tmp_path, extra, expected):
    tail = f'{COMMAND}\nscripts.work = "shop.worker.main:celery"\noptional-dependencies.{extra} = ["celery"]'
    assert verdicts(tmp_path, shop({"src/shop/worker/main.py": "import celery"}, tail=tail)) == expected


@pytest.mark.parametrize(("beside", "has_errors"), [(IMAGE, False), ({}, True)])
def test_services_with_an_image_each_may_have_one_name_for_their_packages(tmp_path, beside, has_errors):
    files = {}
    for name in ("train", "export"):
        files |= project(name, {"job/__init__.py": "", "job/flows/__init__.py": "", f"job/flows/{name}.py": CODE})
        files |= {f"{name}/{file}": text for file, text in beside.items()}
    assert bool(nslint.check(write(tmp_path, files)).errors) == has_errors


@pytest.mark.parametrize(("requirement", "is_checked"), [("google-auth>=2.40", False), ("google-auth", True)])
def test_a_sample_may_have_the_name_of_a_published_package(tmp_path, requirement, is_checked):
    files = shop(requires=[requirement]) | project("tutorials/auth", {"auth.py": CODE}, name="google-auth")
    assert ("Not checked" not in run(write(tmp_path, files), "check").stdout) == is_checked


@pytest.mark.parametrize(
    ("extra", "expected"),
    [("cli", []), ("full", [("error", "undeclared-sibling")]), ("dev", [("error", "undeclared-sibling")])],
)
def test_the_extra_of_a_command_may_bring_a_sibling(tmp_path, extra, expected):
    tail = f'scripts.shop = "shop.cli:VALUE"\noptional-dependencies.{extra} = ["acme-core"]'
    assert verdicts(tmp_path, shop({"src/shop/cli.py": USES_CORE}, tail=tail)) == expected


@pytest.mark.parametrize(("main", "severity"), [("import shop.orders", "warning"), ("", "error")])
def test_a_package_is_of_use_if_its_distribution_enters_its_cycle_at_the_working_end(tmp_path, main, severity):
    sources = {
        "src/shop/orders.py": "ORDER = 1\nfrom steps.models import STEP\n",
        "src/steps/__init__.py": "",
        "src/steps/models.py": "from shop.orders import ORDER\nSTEP = 1\n",
    }
    assert verdicts(tmp_path, shop(sources, code=main)) == [(severity, "import-cycle")]


@pytest.mark.parametrize("switch", ["uv]\npackage", "pdm]\ndistribution", "poetry]\npackage-mode"])
def test_a_project_that_builds_no_wheel_is_named_as_not_checked(tmp_path, switch):
    settings = f'[project]\nname = "web"\n[tool.{switch} = false\n'
    files = CORE | {"web/pyproject.toml": settings, "web/app/main.py": USES_CORE}
    write(tmp_path, files | {"pyproject.toml": settings, "tests/test_all.py": CODE})
    assert "Not checked: 1 project, such as those that build no wheel" in run(tmp_path, "check").stdout
    assert "web  it builds no wheel, as tool." in run(tmp_path, "list").stdout


@pytest.mark.skipif(os.name == "nt", reason="a link takes a privilege on Windows")
def test_a_link_to_a_project_is_no_second_project(tmp_path):
    write(tmp_path, shop(code=USES_CORE) | {"site/index.md": ""}).joinpath("site/shop").symlink_to("../shop")
    assert verdicts(tmp_path, {}) == [("error", "undeclared-sibling")]


@pytest.mark.skipif(os.name == "nt", reason="a link takes a privilege on Windows")
@pytest.mark.parametrize(("requires", "expected"), [(["acme-core"], []), ([], [("error", "undeclared-sibling")])])
def test_projects_may_each_ship_a_part_of_one_linked_tree(tmp_path, requires, expected):
    files = {"src/acme/core/__init__.py": CODE, "src/acme/tax/__init__.py": "from acme.core import VALUE\n"}
    for part in ("core", "tax"):
        layout = f'[tool.hatch.build.targets.wheel]\nsources = ["src"]\nonly-include = ["src/acme/{part}"]'
        settings = pyproject(f"acme-{part}", requires=requires if part == "tax" else [], tail=layout)
        write(tmp_path, files | {f"{part}/pyproject.toml": settings}).joinpath(part, "src").symlink_to("../src")
    assert verdicts(tmp_path, {}) == expected


@pytest.mark.parametrize(("name", "expected"), [("VALUE", []), ("GONE", [("warning", "missing-name")])])
def test_a_module_may_import_the_file_of_its_package(tmp_path, name, expected):
    assert verdicts(tmp_path, shop({"src/shop/cart.py": f"from .__init__ import {name}\n"})) == expected


@pytest.mark.parametrize(("second", "errors"), [("shop.cart.VALUE", 0), ("shop.cart:VALUE", 1)])
def test_a_host_may_read_its_entry_points_in_a_way_of_its_own(tmp_path, second, errors):
    tail = f'[project.entry-points."shop.formats"]\nfirst = "shop.cart.VALUE"\nsecond = "{second}"'
    assert verdicts(tmp_path, shop({"src/shop/cart.py": CODE}, tail=tail)) == [("error", "broken-entry-point")] * errors


def test_a_softened_finding_gives_the_setting_that_restores_it(tmp_path):
    [finding] = nslint.check(write(tmp_path, shop(IMAGE, USES_CORE))).warnings
    note = finding.notes[-1]
    assert "taken for an application, as it has a Dockerfile" in note
    setting = note.split("`")[1]
    assert verdicts(tmp_path, {"nslint.toml": f"[roles]\n{setting}"}) == [("error", "undeclared-sibling")]


def test_a_configured_severity_holds_for_every_role(tmp_path):
    files = shop(IMAGE, USES_CORE) | {"nslint.toml": 'severity.undeclared-sibling = "error"'}
    assert verdicts(tmp_path, files) == [("error", "undeclared-sibling")]


def test_a_warning_about_an_unused_wheel_is_only_counted(tmp_path):
    files = shop({"src/tests/__init__.py": ""})
    assert verdicts(tmp_path, files) == [("warning", "stray-top-level")]
    report = nslint.check(write(tmp_path, {"shop/Dockerfile": ""}))
    assert report.findings == ()
    assert "Not reported: 1 finding of stray-top-level" in report.notes[0]


def test_a_mistake_in_the_setting_is_named(tmp_path):
    done = run(write(tmp_path, shop() | {"nslint.toml": 'roles.shop = "app"'}), "check")
    assert (done.returncode, "application" in done.stderr) == (2, True)
    [note] = nslint.check(write(tmp_path, {"nslint.toml": 'roles.shops = "application"'})).notes
    assert "shops, which matches no" in note


@pytest.mark.parametrize(
    ("makefile", "has_errors"), [("uv sync --package api", False), ("uv sync --all-packages", True)]
)
def test_services_of_one_workspace_meet_only_if_something_installs_all(tmp_path, makefile, has_errors):
    files = WORKSPACE | {"Makefile": f"install:\n\t{makefile}\n"}
    for name in ("api", "worker"):
        files |= project(name, {"app/__init__.py": "", "app/config.py": f"NAME = {name!r}"}) | {
            f"{name}/Dockerfile": ""
        }
    assert bool(nslint.check(write(tmp_path, files)).errors) == has_errors


def test_a_build_plugin_may_write_the_requirements_and_choose_the_data_files(tmp_path):
    script = "import setuptools\nsetuptools.setup(setup_requires=['setuptools-odoo'], odoo_addon=True)\n"
    files = {}
    for name in ("tax", "fees"):
        files |= {f"{name}/setup.py": script, f"{name}/odoo/addons/{name}/__init__.py": "from odoo import models\n"}
    reader = "import os\nopen(os.path.join(os.path.dirname(__file__), 'rates.xml'))\n"
    files |= {"tax/odoo/addons/tax/rates.py": reader, "tax/odoo/addons/tax/rates.xml": ""}
    assert verdicts(tmp_path, files) == []


def test_a_package_that_only_has_the_name_of_a_siblings_is_no_portion(tmp_path):
    settings = pyproject("common", "setuptools", tail='[tool.setuptools]\npackages = ["common"]')
    files = {"flows/pyproject.toml": settings, "flows/common/__init__.py": CODE}
    files |= {"flows/tasks/__init__.py": "", "flows/tasks/helpers.py": CODE}
    assert verdicts(tmp_path, files | project("daily", {"tasks/__init__.py": "", "tasks/daily.py": CODE})) == []


@pytest.mark.parametrize(
    ("package", "module", "cart", "expected"),
    [
        ("shop", "page", "CART = 1\nfrom .page import PAGE\n", [("warning", "import-cycle")]),
        ("shop", "_page", "CART = 1\nfrom ._page import PAGE\n", []),
        ("shop/views", "page", "CART = 1\nfrom .page import PAGE\n", []),
        ("shop/views", "_page", "from ._page import PAGE\nCART = 1\n", [("warning", "import-cycle")]),
    ],
)
def test_a_cycle_counts_if_it_always_fails_or_is_likely_to(tmp_path, package, module, cart, expected):
    sources = {f"src/{package}/cart.py": cart, f"src/{package}/{module}.py": "from .cart import CART\nPAGE = 1\n"}
    assert verdicts(tmp_path, shop(sources)) == expected


@pytest.mark.parametrize(
    ("beside", "severity"),
    [
        ({"Dockerfile": "RUN pip install ."}, "error"),
        ({"Dockerfile": "RUN pip install .\nENV PYTHONPATH=/app"}, "warning"),
        ({"Dockerfile": "RUN pip install .\nCMD python -m shop"}, "warning"),
        ({"Dockerfile": "RUN uv sync"}, "warning"),
        ({"Dockerfile": "RUN uv sync --no-editable"}, "error"),
        ({"main.py": ""}, "warning"),
    ],
)
def test_a_command_that_the_wheel_lacks_works_in_an_editable_install(tmp_path, beside, severity):
    files = shop(beside | {"scripts/lint.py": "main = print"}, tail='scripts.shop = "scripts.lint:main"')
    assert verdicts(tmp_path, files) == [(severity, "broken-entry-point")]


def test_a_requirement_by_path_means_only_that_one_of_two_namesakes(tmp_path):
    files = shop(IMAGE) | project("inner", {"inner.py": ""}, name="shop")
    files |= project("web", {"web.py": ""}, ["shop"], tail='[tool.uv.sources]\nshop = { path = "../inner" }')
    roles = {record["path"]: record["role"] for record in nslint_json(write(tmp_path, files), "list")["distributions"]}
    assert (roles["inner"], roles["shop"]) == ("library", "application")


def test_a_build_plugin_may_choose_between_packages(tmp_path):
    script = "import setuptools\nsetuptools.setup(setup_requires=['setuptools-odoo'], odoo_addon=True)\n"
    files = {"setup.py": script, "odoo/addons/tax/__init__.py": CODE, "tax/__init__.py": CODE}
    assert verdicts(tmp_path, files) == [("warning", "undetermined")]


def test_scripts_that_a_tool_finds_by_path_hide_nothing(tmp_path):
    files = project("core", {"core/__init__.py": CODE, "noxfile.py": "A = 1\n"})
    files |= project("web", {"web/__init__.py": CODE, "noxfile.py": "B = 2\n"}, ["core"])
    assert verdicts(tmp_path, files) == [("warning", "stray-top-level")] * 2


@pytest.mark.parametrize(("requires", "expected"), [(["suite"], []), (["idna"], [("error", "empty-wheel")])])
def test_a_retired_name_may_leave_its_code_to_the_sibling_that_it_requires(tmp_path, requires, expected):
    forced = '[tool.hatch.build.targets.wheel.force-include]\n"../shop/src/shop" = "shop"'
    files = project("suite", {"suite.py": CODE}, ["core"], tail=forced) | project("core", {"core.py": CODE})
    files |= project("web", {"web.py": CODE}, ["shop"])
    files["shop/pyproject.toml"] = pyproject("shop", "setuptools", requires, "[tool.setuptools]\npackages = []")
    report = nslint.check(write(tmp_path, files | {"shop/src/shop/__init__.py": CODE}), select=["empty-wheel"])
    assert [(finding.severity, finding.rule) for finding in report.findings] == expected


@pytest.mark.parametrize(("other", "severity"), [(COMMAND, "warning"), ("", "error")])
def test_a_library_may_have_a_second_command_for_its_developers(tmp_path, other, severity):
    tail = f'{other}\nscripts.lint = "build_scripts.lint:main"'
    files = {"pyproject.toml": pyproject("shop", tail=tail), "shop/__init__.py": CODE}
    files["build_scripts/lint.py"] = "main = print"
    assert verdicts(tmp_path, files) == [(severity, "broken-entry-point")]


@pytest.mark.parametrize(
    ("names", "extra", "severities"),
    [("abc", "libs", ["warning"]), ("ab", "libs", ["error"] * 2), ("abc", "dev", ["error"] * 3)],
)
def test_plugins_may_all_leave_a_sibling_to_an_extra(tmp_path, names, extra, severities):
    files = dict(CORE)
    for name in names:
        files |= project(
            name, {f"{name}/__init__.py": USES_CORE}, tail=f'optional-dependencies.{extra} = ["acme-core"]'
        )
    assert verdicts(tmp_path, files) == [(severity, "undeclared-sibling") for severity in severities]


@pytest.mark.parametrize(("extra", "severity"), [("all", "warning"), ("test", "error")])
def test_a_package_may_hold_nothing_but_optional_parts(tmp_path, extra, severity):
    tail = f'optional-dependencies.{extra} = ["acme-core"]'
    files = shop({"src/shop/rates.py": f"{USES_CORE}RATE = 1"}, code="", tail=tail)
    assert verdicts(tmp_path, files) == [(severity, "undeclared-sibling")]


def test_a_cycle_within_a_plugin_stops_its_host(tmp_path):
    sources = {
        "src/shop/plugin.py": "from shop.hooks import A\nB = 1\n",
        "src/shop/hooks.py": "from shop.plugin import B\nA = 1\n",
    }
    files = shop(sources, tail='entry-points.pytest11.shop = "shop.plugin"')
    assert verdicts(tmp_path, files) == [("error", "import-cycle")]


@pytest.mark.parametrize(("group", "expected"), [("shop.nodes", []), ("console_scripts", [("error", "import-cycle")])])
def test_a_plugin_is_loaded_after_its_host_has_entered_their_cycle(tmp_path, group, expected):
    sources = {"src/nodes/__init__.py": CODE, "src/nodes/basic/__init__.py": ""}
    sources["src/nodes/basic/fail.py"] = "from shop import VALUE\nFail = VALUE\n"
    table = "scripts" if group == "console_scripts" else f'entry-points."{group}"'
    code = f"{CODE}from nodes.basic.fail import Fail\n"
    assert verdicts(tmp_path, shop(sources, code, tail=f'{table}.fail = "nodes.basic.fail:Fail"')) == expected


def test_a_member_inside_a_shipped_package_is_judged_under_the_names_that_it_has_there(tmp_path):
    tail = '[tool.uv.workspace]\nmembers = ["shop/secrets"]'
    files = {"pyproject.toml": pyproject("shop", requires=["python-dotenv"], tail=tail), "shop/__init__.py": CODE}
    files["shop/secrets/pyproject.toml"] = pyproject("secrets", "setuptools")
    files["shop/secrets/dotenv.py"] = "from dotenv import dotenv_values\n"
    assert verdicts(tmp_path, files) == []


def test_a_package_named_test_that_several_ship_holds_tests(tmp_path):
    files = {}
    for name in ("tax", "fees"):
        sources = {f"acme/{name}/__init__.py": CODE, "acme/test/__init__.py": "", f"acme/test/{name}.py": CODE}
        files |= project(name, sources, name=f"acme-{name}")
    [finding] = nslint.check(write(tmp_path, files)).findings
    assert finding.severity == "warning"
    assert finding.message == "2 distributions have test helpers in acme.test, and hide each other's"


@pytest.mark.parametrize(("extra", "expected"), [("telemetry", []), ("all", [("error", "undeclared-dependency")])])
def test_the_only_package_in_a_namespace_may_belong_to_an_extra(tmp_path, extra, expected):
    files = project(
        "acme", {"acme/telemetry/__init__.py": "import idna\n"}, tail=f'optional-dependencies.{extra} = ["idna"]'
    )
    assert verdicts(tmp_path, files | project("acme-sdk", {"acme/sdk/__init__.py": CODE})) == expected


@pytest.mark.parametrize(("are_plugins", "severities"), [(True, ["warning"]), (False, ["error"] * 3)])
def test_plugins_may_all_count_on_an_outside_host(tmp_path, are_plugins, severities):
    files = WORKSPACE | project("bundle", {"bundle.py": CODE}, ["plugincode"])
    for name in "abc":
        tail = f'entry-points.locations.{name} = "{name}"' * are_plugins
        files |= project(name, {f"{name}/__init__.py": "import plugincode\n"}, tail=tail)
    assert verdicts(tmp_path, files) == [(severity, "undeclared-dependency") for severity in severities]


def test_a_variant_of_a_package_is_no_part_of_it(tmp_path):
    files = project("zip7", {"zip7/__init__.py": "PLACE = 'bin'\n", "zip7/lib/zip7.so": ""})
    files |= project("zip7-system-provided", {"zip7/__init__.py": "PLACE = '/usr/bin'\n"})
    assert verdicts(tmp_path, files) == [("warning", "order-dependent")]


def test_a_folder_of_loose_files_that_a_sibling_ships_by_accident_is_no_portion(tmp_path):
    files = project("robot", {"robot/__init__.py": CODE, "launch/robot_launch.py": CODE})
    files |= {"arm/pyproject.toml": pyproject("arm"), "arm/arm/__init__.py": CODE, "arm/launch/arm_launch.py": CODE}
    assert verdicts(tmp_path, files) == []
