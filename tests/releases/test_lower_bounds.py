"""Which bounds are too low, and what is said of them."""

import pytest

import nslint
from tests.audit.support import wheel_files, write_zip
from tests.releases.support import commit, findings, member, said, with_plugin
from tests.support.trees import nslint as run
from tests.support.trees import nslint_json, write

LACKS_B = "acme-web allows acme-core 1.0, which lacks acme.core.B"


def check(root):
    return nslint.check(root, releases=True, select=["bound-too-low"])


def test_the_finding_names_the_import_the_first_release_and_the_line(root):
    [finding] = findings(with_plugin(root, "from acme.core import A, B\n", ["acme-core[fast]>=1.0,<2"]))
    assert (finding["severity"], finding["message"]) == ("error", LACKS_B)
    assert (finding["path"], finding["line"], finding["fixable"]) == ("web/pyproject.toml", 9, True)
    assert finding["notes"] == [
        "web/src/acme/web/__init__.py:1 imports acme.core.B. Beside acme-core 1.0 (the tag v1.0), "
        "`import acme.web` fails.",
        "acme-core 1.1 is the first release that has all that is needed.",
    ]
    assert finding["fix"] == "write `acme-core[fast]>=1.1,<2` in web/pyproject.toml"


SEVERITIES = {
    "a function": ({"code": "def f():\n    from acme.core import (\n        B,\n    )\n"}, ["warning"]),
    "a module that nothing loads": ({"code": "X = 1", "spare": "from acme.core import B"}, ["warning"]),
    "a module that the package loads": ({"code": "from . import a", "a": "from acme.core import B"}, ["error"]),
    "a command": (
        {"code": "X = 1", "cli": "from acme.core import B", "tail": 'scripts = { web = "acme.web.cli:B" }'},
        ["error"],
    ),
    "no lower bound": ({"code": "from acme.core import B", "requires": ["acme-core"]}, ["warning"]),
    "an extra": (
        {
            "code": "X = 1",
            "spare": "from acme.core import B",
            "requires": [],
            "tail": 'optional-dependencies = { all = ["acme-core>=1.0"] }',
        },
        ["warning"],
    ),
    "a fallback that is too new": (
        {"code": "try:\n    from acme.core import D\nexcept ImportError:\n    from acme.core import B\n"},
        ["error"],
    ),
    "a guard": ({"code": "try:\n    from acme.core import B\nexcept ImportError:\n    B = None\n"}, []),
    "a guard in a function": (
        {"code": "def f():\n    try:\n        from acme.core import B\n    except ImportError:\n        pass\n"},
        [],
    ),
    "a test of the version": ({"code": "from acme.core import A\nif A > 1:\n    from acme.core import B\n"}, []),
    "type checking": ({"code": "import typing\nif typing.TYPE_CHECKING:\n    from acme.core import B\n"}, []),
    "a string": ({"code": 'X = """\nfrom acme.core import B\n"""\n'}, []),
    "a sufficient bound": ({"code": "from acme.core import B", "requires": ["acme-core>1.0"]}, []),
    "an excluded release": ({"code": "from acme.core import B", "requires": ["acme-core>=1.0,!=1.0"]}, []),
    "a name that no version has": ({"code": "from acme.core import Z"}, []),
}


@pytest.mark.parametrize(("plugin", "severities"), SEVERITIES.values(), ids=SEVERITIES)
def test_how_grave_it_is(root, plugin, severities):
    assert [finding.severity for finding in check(with_plugin(root, **plugin)).findings] == severities


def test_the_first_release_is_found_though_earlier_ones_mention_the_name(tmp_path):
    for minor in range(9):
        commit(tmp_path, member("core", f"1.{minor}", "B = 1" if minor >= 7 else "# B is to come"), f"v1.{minor}")
    commit(
        tmp_path, member("core", "2.0", "B = 1") | member("web", "0.1", "from acme.core import B", ["acme-core>=1.0"])
    )
    assert check(tmp_path).findings[0].notes[-1] == "acme-core 1.7 is the first release that has all that is needed."


def test_a_name_that_no_release_has_waits_for_the_next(root):
    [finding] = check(with_plugin(root, "from acme.core import D")).findings
    assert finding.notes[-1] == "No release of acme-core has all that is needed yet: the next one will."
    assert finding.remedy == "write `acme-core>=1.3` in web/pyproject.toml, and release acme-core first"
    assert not finding.fixable


def test_an_unreleased_name_in_a_function_does_not_hold_up_the_cure_of_the_error(root):
    [finding] = check(with_plugin(root, "from acme.core import B\ndef f():\n    from acme.core import D\n")).findings
    assert finding.notes[-1] == "acme-core 1.1 is the first release that cures that. None has acme.core.D yet."
    assert finding.fixable


@pytest.mark.parametrize(("earlier_bound", "severity"), [("1.0", "warning"), ("0.9", "error")])
def test_a_bound_that_each_release_raises(tmp_path, earlier_bound, severity):
    for version, bound in ("1.0", earlier_bound), ("1.1", "1.1"):
        commit(tmp_path, member("core", version) | member("web", version, "", [f"acme-core>={bound}"]), f"v{version}")
    write(
        tmp_path, member("core", "1.1", "B = 1") | member("web", "1.1", "from acme.core import B", ["acme-core>=1.1"])
    )
    assert [finding.severity for finding in check(tmp_path).findings] == [severity]


def test_twenty_plugins_are_one_problem(root):
    files = member("core", "1.3", "A = B = C = 1")
    for number in range(20):
        files |= member(f"p{number}", "0.1", f"from acme.core import {'BC'[number % 2]}", ["acme-core>=1.0"])
    output = run(commit(root, files), "check", "--releases").stdout
    assert output.count("error[bound-too-low]") == 1
    assert "Found 20 errors in 21 distributions. They come down to 1 problem." in output


OLD_CORES = {
    "its Pythons are too old": {"tail": 'requires-python = "<3.9"'},
    "it contradicts an outside requirement": {"requires": ["pydantic<2"]},
    "it pins an older plugin": {"requires": ["acme-web==0.1"]},
    "it is a pre-release": {"version": "1.0.1rc1"},
    "it sets the name from another module": {
        "code": "from . import patches",
        "patches": "import acme.core\nacme.core.limits = 1\n",
    },
    "it registers the module as it runs": {
        "code": "from . import aliases",
        "aliases": "import sys\nsys.modules['acme.core.limits'] = sys\n",
    },
}


@pytest.mark.parametrize("old", OLD_CORES.values(), ids=OLD_CORES)
def test_a_release_that_cannot_be_chosen_or_that_works_is_no_fault(tmp_path, old):
    old = {"version": "1.0"} | old
    commit(tmp_path, member("core", **old), f"v{old['version']}")
    statement = "from acme.core import limits" if "patches" in old else "import acme.core.limits"
    new = member("core", "1.1", limits="X = 1")
    commit(tmp_path, new | member("web", "1.1", statement, ["acme-core>=1.0", "pydantic>=2"]), "v1.1")
    assert check(tmp_path).findings == ()


@pytest.mark.parametrize(("sdk", "lacking"), [("1.1", []), ("1.0", ["acme-core"])])
@pytest.mark.parametrize("own", [["acme-core>=1.0"], []], ids=["with a bound of its own", "only through the sdk"])
def test_the_bounds_that_a_sibling_implies_count(tmp_path, sdk, lacking, own):
    for version, code in ("1.0", ""), ("1.1", "B = 1"):
        files = member("core", version, code) | member("sdk", version, requires=[f"acme-core=={version}"])
        commit(tmp_path, files, f"v{version}")
    commit(tmp_path, files | member("web", "0.1", "from acme.core import B", [*own, f"acme-sdk>={sdk}"]))
    assert [finding.subject for finding in check(tmp_path).errors] == lacking


def test_a_package_that_is_new_in_an_open_namespace_is_missed(root):
    files = member("core", "1.3") | {"core/src/acme/tax/__init__.py": "RATE = 1"}
    commit(root, files | member("web", "0.1", "from acme import tax", ["acme-core>=1.0", "requests"]))
    assert said(root) == [("error", "acme-web allows acme-core 1.0, which lacks acme.tax")]


@pytest.mark.parametrize("folder", ["examples", "plugins/acme-tax"])
def test_a_release_that_shipped_from_a_folder_which_it_no_longer_does(tmp_path, folder):
    old = {path.removeprefix("./"): text for path, text in member("core", "1.0", folder=".").items()}
    old["pyproject.toml"] += f'[tool.hatch.build.targets.wheel.force-include]\n"{folder}/tax" = "acme/tax"\n'
    commit(tmp_path, old | {f"{folder}/tax/__init__.py": "RATE = 1", f"{folder}/setup.cfg": ""}, "v1.0")
    new = {path.removeprefix("./"): text for path, text in member("core", "1.1", folder=".").items()}
    web = member("web", "0.1", "from acme.tax import RATE", ["acme-core>=1.0"])
    report = check(commit(tmp_path, new | web | {"src/acme/tax/__init__.py": "RATE = 1"}))
    assert (report.findings, report.unjudged, report.notes) == ((), (), ())


def test_a_name_that_the_release_may_supply_is_counted_as_unjudged(tmp_path):
    commit(tmp_path, member("core", "1.0", "def __getattr__(name): ..."), "v1.0")
    report = check(with_plugin(tmp_path, "from acme.core import B"))
    assert report.findings == ()
    assert [unjudged.reason for unjudged in report.unjudged] == [
        "with acme-core 1.0, acme.core supplies names through __getattr__"
    ]


def test_a_version_that_the_build_fills_in_is_no_open_requirement(root):
    script = (
        "from setuptools import setup\nimport tools\n"
        "setup(name='acme-web', version='1', py_modules=['web'], install_requires=['acme-core==' + tools.version()])\n"
    )
    commit(root, member("core", "1.3", "B = 1") | {"web/setup.py": script, "web/web.py": "from acme.core import B"})
    assert check(root).findings == ()


def test_bounds_without_a_release_are_counted(root):
    report = check(with_plugin(root, "from acme.core import A", ["acme-core>=0.5"]))
    assert report.notes[-1].startswith("No release was found for 1 of 1 lower bound on siblings")
    assert check(with_plugin(root, "from acme.core import A")).notes == ()


@pytest.mark.parametrize("folder", ["a", "z"])
def test_an_archive_is_compared_without_any_history(tmp_path, folder):
    write(tmp_path, member("core", "1.3", "A = B = 1") | member("web", "0.1", "from acme.core import B", ["acme-core"]))
    (tmp_path / folder).mkdir()
    wheel = f"{folder}/acme_core-1.0-py3-none-any.whl"
    write_zip(tmp_path / wheel, wheel_files("acme_core", {"acme/core/__init__.py": "A = 1"}))
    [finding] = nslint_json(tmp_path, "check", "--with", wheel)["findings"]
    assert (finding["severity"], finding["message"]) == ("error", LACKS_B)
    assert finding["reproduce"] == [f"pip install ./web ./{wheel}", 'python -I -c "import acme.web"']

    write(tmp_path, member("web", "0.1", "from acme.core import B", ["acme-core>=1.1"]))
    report = nslint_json(tmp_path, "check", "--with", wheel)
    assert report["findings"] == []
    assert report["notes"] == [f"{wheel} is not compared with acme-web, whose requirements rule it out."]


UNMET = {
    "a cap": ("2.0", ["acme-core~=1.0"], ["warning"]),
    "a version to come": ("1.0", ["acme-core>=1.1"], ["warning"]),
    "a contradiction": ("2.0", ["acme-core~=1.0", "acme-sdk>=2.0"], ["error"]),
    "an older sdk may fit": ("2.0", ["acme-core~=1.0", "acme-sdk>=1.0"], ["warning"]),
    "a version in development": ("2.0.dev0", ["acme-core>=2.0"], []),
    "a placeholder": ("0.0.0+develop", ["acme-core>=2.0"], []),
    "for some Pythons only": ("2.0", ["acme-core<2; python_version < '3.11'"], []),
}


@pytest.mark.parametrize(("version", "requires", "severities"), UNMET.values(), ids=UNMET)
def test_a_requirement_that_the_sibling_does_not_meet(tmp_path, version, requires, severities):
    sdk = member("sdk", "2.0", requires=["acme-core>=2"] if version == "2.0" else [])
    write(tmp_path, member("core", version) | sdk | member("web", "2.0", requires=requires))
    assert [finding.severity for finding in nslint.check(tmp_path).findings] == severities
