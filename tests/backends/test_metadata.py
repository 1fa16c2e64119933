"""Names, dependencies and entry points, above all in Poetry's own notation."""

import email
import zipfile

import pytest
from packaging.requirements import Requirement

from tests.backends.oracle import build_in_process, lay_out, read, repository, settings

PACKAGE = ["acme_one/__init__.py"]
DEPENDENCIES = {
    "python": "^3.9",
    "caret": "^1.2.3",
    "caret-zero": "^0.2",
    "caret-zeros": "^0.0",
    "tilde": "~1.2.3",
    "tilde-major": "~1",
    "compatible": "~=1.2",
    "exact": "1.2.3",
    "star": "1.2.*",
    "any": "*",
    "range": ">= 1.2, <2.0,!=1.3",
    "table": {"version": ">=0.2.1 <1", "extras": ["x"]},
    "old-python": {"version": "*", "python": "<3.11"},
    "two-ranges": {"version": "*", "python": "~3.9 || ^3.12", "platform": "linux"},
    "marked": {"version": "*", "markers": "sys_platform == 'win32' or python_version > '3.11'", "python": ">=3.10"},
    "several": [{"version": "<1", "python": "<3.11"}, {"version": ">=1", "python": ">=3.11"}],
    "optional": {"version": "*", "optional": True},
}
VERSIONS = ["0.0.5", "0.1", "0.2.0", "0.2.5", "0.3", "1.0", "1.2", "1.2.3", "1.2.9", "1.3", "1.9", "2.0"]


def meaning(requirements):
    """What each requirement allows, on each of a few machines."""
    return {
        (requirement.name, tuple(requirement.extras), tuple(requirement.specifier.filter(VERSIONS)), python, platform)
        for requirement in map(Requirement, requirements)
        for python in ("3.9", "3.10", "3.11", "3.12")
        for platform in ("linux", "win32")
        if not requirement.marker
        or requirement.marker.evaluate(
            {"python_version": python, "python_full_version": f"{python}.1", "sys_platform": platform}
        )
    }


def poetry_only(**table):
    pyproject = settings("poetry", {"poetry": {"name": "acme-one", "version": "2.0", **table}})
    del pyproject["project"]
    return pyproject


@pytest.mark.parametrize(
    "pyproject",
    [
        poetry_only(dependencies=DEPENDENCIES, group={"dev": {"dependencies": {"pytest": "*"}}}),
        settings("poetry", {"poetry": {"dependencies": {"a": "^1"}}}, dynamic=["dependencies"]),
        settings("poetry", {"poetry": {"dependencies": {"a": "^1", "b": "*"}}}, dependencies=["a>=0.2"]),
        settings("poetry", {"poetry": {"dependencies": {"a": "^1"}}}, dependencies=[]),
        settings("poetry", {"poetry": {"dependencies": {"a": "^1"}}}, **{"optional-dependencies": {"x": ["b"]}}),
    ],
)
def test_poetry_requires_what_its_wheel_does(pyproject, tmp_path):
    files = repository(pyproject, PACKAGE)
    with zipfile.ZipFile(build_in_process(lay_out(tmp_path / "repository", files), "wheel")) as wheel:
        (name,) = (name for name in wheel.namelist() if name.endswith("/METADATA"))
        real = email.message_from_bytes(wheel.read(name))
    metadata = read(files).metadata
    assert (metadata.name, metadata.version, metadata.requires_known) == (real["Name"], real["Version"], True)
    assert meaning(metadata.requires) == meaning(real.get_all("Requires-Dist", []))


def test_a_path_dependency_is_required_by_name():
    dependencies = {"acme-core": {"path": "../core", "develop": True}, "extra": {"path": "../x", "optional": True}}
    assert read(repository(poetry_only(dependencies=dependencies), PACKAGE)).metadata.requires == ("acme-core",)


def test_poetry_scripts_and_plugins():
    scripts = {
        "plain": "acme_one.cli:main",
        "table": {"reference": "acme_one.other:main", "type": "console"},
        "file": {"reference": "bin/run.sh", "type": "file"},
    }
    pyproject = poetry_only(scripts=scripts, plugins={"pytest11": {"acme": "acme_one.plugin"}})
    assert [point[:3] for point in read(repository(pyproject, PACKAGE)).metadata.entry_points] == [
        ("console_scripts", "plain", "acme_one.cli"),
        ("console_scripts", "table", "acme_one.other"),
        ("pytest11", "acme", "acme_one.plugin"),
    ]


def test_a_poetry_project_without_a_build_system_is_poetrys():
    pyproject = poetry_only()
    del pyproject["build-system"]
    assert read(repository(pyproject, PACKAGE)).backend == "poetry"


def test_flits_old_table():
    table = {"metadata": {"module": "acme_one", "dist-name": "one", "requires": ["a (>=1)"]}, "scripts": {"x": "a.b:c"}}
    pyproject = settings("flit", {"flit": table})
    del pyproject["project"]
    distribution = read(repository(pyproject, PACKAGE))
    assert (distribution.name, distribution.metadata.requires, list(distribution.files)) == (
        "one",
        ("a (>=1)",),
        PACKAGE,
    )
    assert distribution.metadata.entry_points[0].module == "a.b"


def test_dynamic_metadata_is_no_doubt():
    pyproject = settings(
        "hatchling", {"hatch": {"metadata": {"hooks": {"custom": {}}}}}, dynamic=["version", "dependencies"]
    )
    del pyproject["project"]["version"]
    distribution = read(repository(pyproject, PACKAGE))
    assert (distribution.metadata.version, distribution.metadata.requires_known, distribution.doubts) == (
        None,
        False,
        (),
    )


PRIVATE = ["Private :: Do Not Upload"]
EXTRAS = {"Fast_CSV": ["a>=1", "b; python_version < '3.11'"]}
SETUP_CFG = """\
[metadata]
name = acme-one
classifiers =
    Private :: Do Not Upload
[options.extras_require]
Fast_CSV = file: fast.txt
"""


@pytest.mark.parametrize(
    ("pyproject", "texts"),
    [
        (settings("hatchling", classifiers=PRIVATE, **{"optional-dependencies": EXTRAS}), {}),
        (
            poetry_only(
                dependencies={
                    "a": {"version": ">=1", "optional": True},
                    "b": {"version": "*", "optional": True, "python": "<3.11"},
                    "c": "*",
                },
                extras={"Fast_CSV": ["A", "b"]},
                classifiers=PRIVATE,
            ),
            {},
        ),
        (
            settings(
                "setuptools",
                {"setuptools": {"dynamic": {"optional-dependencies": {"Fast_CSV": {"file": "fast.txt"}}}}},
                classifiers=PRIVATE,
                dynamic=["optional-dependencies"],
            ),
            {},
        ),
        ({}, {"setup.cfg": SETUP_CFG}),
        (
            {},
            {
                "setup.py": f"from setuptools import setup\nsetup(name='acme-one', classifiers={PRIVATE}, "
                """extras_require={'Fast_CSV': 'a>=1', 'Fast_CSV:python_version < "3.11"': ['b']})"""
            },
        ),
    ],
)
def test_extras_and_the_private_classifier(pyproject, texts):
    metadata = read(repository(pyproject, PACKAGE, texts | {"fast.txt": "\n".join(EXTRAS["Fast_CSV"])})).metadata
    assert (list(metadata.extras), metadata.extras_known, metadata.is_private) == (["fast-csv"], True, True)
    assert meaning(metadata.extras["fast-csv"]) == meaning(EXTRAS["Fast_CSV"])


def test_extras_that_the_build_computes_are_not_known():
    script = "import os\nfrom setuptools import setup\nsetup(name='a', extras_require={'x': os.getlogin()})"
    assert not read(repository({}, PACKAGE, {"setup.py": script})).metadata.extras_known
    assert not read(repository(settings("hatchling", dynamic=["optional-dependencies"]), PACKAGE)).metadata.extras_known


def setup_script(arguments):
    return {"setup.py": f"from setuptools import setup\nfrom tools import v\nsetup(name='acme-one', {arguments})"}


@pytest.mark.parametrize(
    ("written", "requires"),
    [
        ("f'core=={v}'", ("core",)),
        ("f'core[x] >= {v}, < {v.next}; os_name == \"nt\"'", ('core[x]; os_name == "nt"',)),
        ("'core==%s' % v", ("core",)),
        ("'%s>=%d.%d' % ('core', v.major, v.minor)", ("core",)),
        ("'core~={}'.format(v)", ("core",)),
        ("'{name}=={v}'.format(name='core', v=v)", ("core",)),
        ("'core>=' + v + ',<9'", ("core",)),
        ("'=='.join(['core', v])", ("core",)),
        ("f'core @ file://{v}/core'", ("core",)),
        ("*[f'{name}=={v}' for name in ('core', 'tax')]", ("core", "tax")),
        ("f'core{v}'", None),
        ("f'{v}==1'", None),
        ("f'core[{v}]==1'", None),
        ("f'core==1; {v}'", None),
        ("f'core=={v}'.replace('core', 'tax')", None),
        ("*['x-' + pin for pin in [f'core=={v}']]", None),
    ],
)
def test_an_unknown_version_leaves_the_required_name_known(written, requires):
    arguments = f"install_requires=[{written}], extras_require={{'x': [{written}]}}"
    metadata = read(repository({}, PACKAGE, setup_script(arguments))).metadata
    assert (metadata.requires if metadata.requires_known else None) == requires
    assert (metadata.extras["x"] if metadata.extras_known else None) == requires


@pytest.mark.parametrize(
    ("pyproject", "texts", "expected"),
    [
        (settings("hatchling", **{"requires-python": ">= 3.9, != 3.10.*"}), {}, ">=3.9,!=3.10.*"),
        (settings("hatchling", **{"requires-python": "3.9"}), {}, None),
        (settings("hatchling"), {}, None),
        (poetry_only(dependencies={"python": "^3.9"}), {}, ">=3.9,<4"),
        (poetry_only(dependencies={"python": "3.11"}), {}, "==3.11.*"),
        (poetry_only(dependencies={"python": "^3.12 || ~3.9"}), {}, ">=3.9"),
        (poetry_only(dependencies={"python": "*"}), {}, None),
        ({}, setup_script("python_requires='>=3.8'"), ">=3.8"),
        ({}, setup_script("python_requires=v"), None),
        ({}, {"setup.cfg": "[metadata]\nname = a\n[options]\npython_requires = >=3.8, <4"}, ">=3.8,<4"),
    ],
)
def test_the_supported_pythons(pyproject, texts, expected):
    assert read(repository(pyproject, PACKAGE, texts)).metadata.requires_python == expected


def test_an_entry_point_keeps_its_attribute_and_extras():
    scripts = {"a": "acme_one.cli : App.run [Fast_CSV, x]", "b": "acme_one[x]"}
    found = read(repository(settings("hatchling", scripts=scripts), PACKAGE)).metadata.entry_points
    assert [(entry.module, entry.attribute, entry.extras) for entry in found] == [
        ("acme_one.cli", "App.run", ("fast-csv", "x")),
        ("acme_one", "", ("x",)),
    ]
