"""Which file is named, how often, and what is said of it."""

import pytest

import nslint
from tests.support.trees import EXTEND_PATH, project, pyproject, write

CODE = "VALUE = 1\n"


def plugin(name, init=None, requires=()):
    return project(name, {f"acme/{name}.py": CODE} | ({} if init is None else {"acme/__init__.py": init}), requires)


def check(root, files, **options):
    return nslint.check(write(root, files), **options).findings


def summary(findings):
    return [(finding.severity, finding.rule, finding.path) for finding in findings]


def test_two_strays_are_two_findings_with_full_counts(tmp_path):
    healthy = {path: text for number in range(300) for path, text in plugin(f"p{number}").items()}
    first, second = check(tmp_path, healthy | plugin("a", "") | plugin("z", ""))
    assert (first.path, second.path) == ("a/src/acme/__init__.py", "z/src/acme/__init__.py")
    assert first.message == "this file hides 301 modules under acme"
    assert (first.hidden_count, second.hidden_count) == (301, 301)
    assert len({claim.module for finding in (first, second) for claim in finding.hidden}) == 302


def test_a_host_is_not_stray(tmp_path):
    findings = check(tmp_path, plugin("core", CODE) | plugin("tax", requires=["core"]))
    assert summary(findings) == [("error", "mixed-styles", "core/src/acme/__init__.py")]


def test_the_plugin_that_covers_its_host_is_blamed(tmp_path):
    findings = check(tmp_path, plugin("core", CODE + EXTEND_PATH) | plugin("a", "", ["core"]))
    assert [finding.path for finding in findings] == ["a/src/acme/__init__.py"]
    assert [claim.module for claim in findings[0].hidden] == ["acme"]


def test_says_why_installing_everything_works(tmp_path):
    [finding] = check(tmp_path, plugin("a", EXTEND_PATH) | plugin("b", "") | plugin("c", EXTEND_PATH))
    assert "only because a sorts first" in " ".join(finding.notes)


def test_a_dependency_ties_applications_together(tmp_path):
    files = project("a", {"app/__init__.py": "", "app/a.py": ""}) | project("b", {"app/b.py": ""}, ["a"])
    assert summary(check(tmp_path, files)) == [("error", "stray-init", "a/src/app/__init__.py")]


def test_copies_of_a_package_are_one_collision(tmp_path):
    def copy(name):
        modules = ("__init__", "client", "models/__init__", "models/base", f"models/{name}")
        return project(name, {f"acme/sdk/{module}.py": f"FROM = {name!r}\n" for module in modules})

    assert summary(check(tmp_path, copy("new") | copy("old"))) == [
        ("error", "file-collision", "new/src/acme/sdk/__init__.py")
    ]


def test_one_shipped_tests_package_does_not_indict_every_flat_project(tmp_path):
    files = {}
    for name in "abcz":
        packages = f'[{{ include = "{name}" }}' + ', { include = "tests" }' * (name == "z") + "]"
        files[f"{name}/pyproject.toml"] = pyproject(name, "poetry", tail=f"[tool.poetry]\npackages = {packages}")
        files |= {f"{name}/{name}/__init__.py": "", f"{name}/tests/__init__.py": "", f"{name}/tests/{name}_data.py": ""}
    assert [finding.path for finding in check(tmp_path, files) if finding.hidden] == ["a/tests/__init__.py"]


def test_editables_with_one_pth_name_displace_each_other(tmp_path):
    files = {}
    for name in "ab":
        files[f"{name}/pyproject.toml"] = pyproject(name, "flit", tail='[tool.flit.module]\nname = "acme"')
        files |= {f"{name}/acme/__init__.py": EXTEND_PATH, f"{name}/acme/{name}.py": CODE}
    first, second = check(tmp_path, files)
    assert (first.rule, first.path, second.path) == ("file-collision", "b/pyproject.toml", "a/pyproject.toml")
    assert first.hidden[0].install == (("editable", "a"), ("editable", "b"))


def test_a_file_that_does_not_parse_costs_no_other_finding(tmp_path):
    files = plugin("a", "") | plugin("b") | plugin("c", "\nprint 'old'\n" + EXTEND_PATH)
    stray, *rest = check(tmp_path, files)
    assert (stray.severity, stray.path) == ("error", "a/src/acme/__init__.py")
    assert ("undetermined", "c/src/acme/__init__.py", 2) in [(other.rule, other.path, other.line) for other in rest]


def test_the_standard_library_is_that_of_the_target(tmp_path):
    files = project("a", {"compression/__init__.py": CODE})
    assert check(tmp_path, files, target_python="3.13") == ()
    assert [finding.rule for finding in check(tmp_path, files, target_python="3.14")] == ["stdlib-shadow"]


def test_something_beside_the_namespace(tmp_path):
    files = plugin("a") | plugin("b") | plugin("c") | project("d", {"acme/d.py": "", "helpers.py": "", "_d.py": ""})
    [finding] = check(tmp_path, files)
    assert (finding.rule, finding.message) == ("stray-top-level", "the wheel installs helpers at the top level")


@pytest.mark.parametrize(
    ("selection", "rules"),
    [
        ('only-include = ["src"]  # "src/hooks"', ["stray-top-level"]),
        ('only-include = ["src/acme", "src/hooks"]', []),
    ],
)
def test_a_name_beside_the_namespace_may_be_asked_for(tmp_path, selection, rules):
    files = plugin("a") | plugin("b") | plugin("c") | project("d", {"acme/d.py": "", "hooks/__init__.py": ""})
    files["d/pyproject.toml"] = files["d/pyproject.toml"].replace('only-include = ["src"]', selection)
    assert [finding.rule for finding in check(tmp_path, files)] == rules


def test_import_names_against_the_wheel(tmp_path):
    tail = 'import-names = ["acme.tax", "acme.gone"]\nimport-namespaces = ["acme"]'
    findings = check(tmp_path, project("tax", {"acme/tax.py": "", "acme/rates.py": "", "acme/_own.py": ""}, tail=tail))
    assert [finding.message for finding in findings] == [
        "import-names lists acme.gone, which the wheel does not hold",
        "import-names lacks acme.rates, which the wheel holds",
    ]


def test_a_lone_plugin_in_a_namespace_that_it_declares(tmp_path):
    files = project("tax", {"acme/__init__.py": "", "acme/tax.py": ""}, tail='import-namespaces = ["acme"]')
    assert summary(check(tmp_path, files)) == [("error", "stray-init", "tax/src/acme/__init__.py")]


def test_a_namespace_named_like_a_sample_folder_is_not_the_stray(tmp_path):
    files = {path: text for name in "abc" for path, text in project(name, {f"example/{name}.py": CODE}).items()}
    [finding] = check(tmp_path, files | project("d", {"example/d.py": CODE, "helpers.py": CODE}))
    assert finding.message == "the wheel installs helpers at the top level"


def test_moving_the_guest_out_cures_a_host_that_a_finder_serves(tmp_path):
    tail = '[tool.setuptools]\npackages = ["acme.core", "acme.core.ext"]'
    host = {"core/pyproject.toml": pyproject("core", "setuptools", tail=tail)}
    host |= {"core/acme/core/__init__.py": "def connect(): ...\n", "core/acme/core/ext/__init__.py": ""}
    finding = check(tmp_path / "inside", host | project("tax", {"acme/core/tax.py": CODE}, ["core"]))[0]
    assert finding.remedy.endswith("move what tax has in acme.core out of that package")
    assert check(tmp_path / "beside", host | project("tax", {"acme/tax.py": CODE}, ["core"])) == ()
