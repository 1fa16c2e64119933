"""pbr, against real builds in real checkouts."""

import shutil
import subprocess
import zipfile
from importlib.metadata import PathDistribution

import pytest
from packaging.requirements import Requirement

from nslint.backends import read_distribution
from nslint.backends.project import Project
from nslint.backends.refusals import BuildError
from nslint.files.toml import read_toml
from nslint.files.working_tree import working_tree
from nslint.model.errors import FileError
from nslint.model.paths import join
from tests.backends.oracle import contents, importable
from tests.support import real
from tests.support.setuptools_oracle import read
from tests.support.trees import commit_all, nslint_json, project, write

pytestmark = pytest.mark.filterwarnings("ignore::pyproject_hooks.BuildBackendWarning")

SCRIPT = "import setuptools\nsetuptools.setup(setup_requires=['pbr>=2'], pbr=True{})\n"
NAMED = "[metadata]\nname = acme\n"
SOURCES = dict.fromkeys(
    [
        *("acme/__init__.py", "acme/core/__init__.py", "acme/core/data.txt", "acme/bare/x.py", "acme/bare/y.txt"),
        *("other/__init__.py", "space/one/__init__.py", "lone.py"),
    ],
    "",
)
BACKEND = '[build-system]\nrequires = ["pbr"]\nbuild-backend = "pbr.build"\n'
TABLES = '[project]\nname = "acme"\ndynamic = ["version", "dependencies"]\n[tool.setuptools]\npackages = ["acme"]\n'
REQUIREMENTS = """\
# a comment
--index-url https://example.invalid/simple
first>=1.0  # MIT
second; python_version >= '3'
-e git+https://example.invalid/third#egg=third-1.2.3
https://example.invalid/nameless.zip
-r tools/more.txt
-r absent.txt
"""
CASES = {
    "the package of its name": {"setup.cfg": NAMED},
    "listed packages": {"setup.cfg": NAMED + "[files]\npackages =\n  other\n  absent\n  acme.core\nmodules = lone\n"},
    "a path for a package": {"setup.cfg": NAMED + "[files]\npackages = space/one\n"},
    "a folder without __init__.py": {"setup.cfg": NAMED + "[files]\npackages = space\n"},
    "packages_root": {
        "setup.cfg": "[metadata]\nname = inner\n[files]\npackages_root = lib\npackages = inner\n",
        "lib/inner/deep/x.py": "",
    },
    "namespace_packages": {
        "setup.cfg": NAMED + "[files]\nnamespace_packages = acme\n",
        "acme/__init__.py": "__import__('pkg_resources').declare_namespace(__name__)\n",
    },
    "data files": {
        "setup.cfg": NAMED + "[files]\npackage-data =\n  acme =\n    bare/*.py\nextra_files = acme/core/data.txt\n",
    },
    "MANIFEST.in": {"setup.cfg": NAMED, "MANIFEST.in": "include acme/bare/y.txt\nexclude acme/bare/x.py\n"},
    "skip_git_sdist": {"setup.cfg": NAMED + "[pbr]\nskip_git_sdist = True\n"},
    "it beats setup()": {
        "setup.py": SCRIPT.format(", name='x', packages=setuptools.find_packages(), install_requires=['gone']"),
        "setup.cfg": NAMED + "[global]\nsetup_hooks = pbr.hooks.setup_hook\n",
    },
    "setuptools fills in": {
        "setup.cfg": "[metadata]\nname = x\n[options]\npackages = find:\ninstall_requires = kept\n"
        "[options.entry_points]\nconsole_scripts =\n  run = acme:main\n",
    },
    "metadata, with CRLF": {
        "setup.cfg": (
            NAMED + "requires_dist = stated (>=2)\npython_requires = >=3.9\nclassifier =\n  Private :: No\n"
            "[entry_points]\nconsole_scripts =\n  run = acme.core:main\nAcme.My-Plugins =\n  One = other\n"
            "[extras]\nfast =\n  quick>=1 # BSD\n  old:python_version<'3'\n"
        ).replace("\n", "\r\n"),
        "requirements.txt": REQUIREMENTS.replace("\n", "\r\n"),
        "tools/more.txt": "fourth\n",
        "test-requirements.txt": "checker\n",
    },
    "pyproject.toml has the last word": {
        "setup.cfg": NAMED,
        "pyproject.toml": BACKEND + TABLES,
        "requirements.txt": "first\n",
    },
    "the backend alone": {"setup.py": None, "pyproject.toml": BACKEND + TABLES, "requirements.txt": "first\n"},
}
IN_A_SUBFOLDER = ("the package of its name", "data files", "MANIFEST.in", "pyproject.toml has the last word")


def checkout(root, files, folder="."):
    files = SOURCES | {"setup.py": SCRIPT.format("")} | files
    return commit_all(write(root, {join(folder, name): text for name, text in files.items() if text is not None}))


def predict(root, folder=".", use_git=True):
    tree = working_tree(root, use_git=use_git)
    return read_distribution(Project(tree, folder, read_toml(tree, join(folder, "pyproject.toml")), (3, 12)))


def bounds(texts):
    return sorted((requirement.name, str(requirement.specifier)) for requirement in map(Requirement, texts))


@pytest.mark.parametrize(
    ("case", "folder"), [*((case, ".") for case in CASES), *((case, "libs/one") for case in IN_A_SUBFOLDER)]
)
def test_against_real_wheels(tmp_path, case, folder):
    root = checkout(tmp_path / "repository", CASES[case], folder)
    distribution = predict(root, folder)
    wheel = real.build(root / folder, tmp_path / "out")
    assert not distribution.doubts
    files = {name for name in contents(wheel) if not name.endswith(".pth")}
    assert set(distribution.files) == files
    assert len(distribution.installs["wheel"].pth_files) == len(contents(wheel)) - len(files)
    with zipfile.ZipFile(wheel) as archive:
        built = PathDistribution(next(path for path in zipfile.Path(archive).iterdir() if "dist-info" in path.name))
        requires, points, stated = built.requires or [], built.entry_points, built.metadata
    metadata = distribution.metadata
    assert (metadata.name, metadata.requires_python) == (stated["Name"], stated.get("Requires-Python"))
    assert list(metadata.classifiers) == stated.get_all("Classifier", [])
    assert bounds(metadata.requires) == bounds(text for text in requires if "extra ==" not in text)
    for extra in {*metadata.extras, *stated.get_all("Provides-Extra", [])}:
        assert bounds(metadata.extras[extra]) == bounds(text for text in requires if f'extra == "{extra}"' in text)
    assert {point[:3] for point in metadata.entry_points} == {(one.group, one.name, one.module) for one in points}


@pytest.mark.parametrize(
    "text", ["[files]\npackages = acme\n", NAMED + "[files]\npackage_data = x.txt\n", "\ufeff" + NAMED, None]
)
def test_refusals_are_real(tmp_path, text):
    root = checkout(tmp_path / "repository", {"setup.cfg": text})
    with pytest.raises(BuildError):
        predict(root)
    with pytest.raises(subprocess.CalledProcessError):
        real.build(root, tmp_path / "out")


@pytest.mark.parametrize(
    "text",
    [
        "[metadata\nname",
        NAMED + "name = twice\n",
        NAMED + "summary = 5%\n",
        b"\xff\xfe[",
        NAMED + "[files]\npackages = .",
    ],
)
def test_a_file_that_cannot_be_followed_is_named(text):
    with pytest.raises(FileError, match=r"setup\.cfg"):
        read({"setup.py": SCRIPT.format(""), "setup.cfg": text})


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"setup.cfg": NAMED + "[global]\nsetup-hooks = acme.hooks.run\n"}, "pbr run acme.hooks.run"),
        ({"setup.cfg": NAMED + "[global]\ncommands = acme.Build\n"}, "pbr run acme.Build"),
        ({"setup.py": SCRIPT.format(", packages=[]").replace("True", "'other.cfg'")}, "not simply True"),
        ({"setup.py": "import setuptools\nsetuptools.setup(pbr=True, packages=[])"}, "whether it is installed"),
    ],
)
def test_what_stays_a_doubt(files, words):
    (doubt,) = read(SOURCES | {"setup.py": SCRIPT.format(""), "setup.cfg": NAMED} | files).doubts
    assert words in doubt.reason


def test_modules_that_only_git_adds_are_a_doubt_without_git(tmp_path):
    (doubt,) = predict(checkout(tmp_path, {"setup.cfg": NAMED}), use_git=False).doubts
    assert "git tracks" in doubt.reason


def test_requirements_that_cannot_be_read_are_not_known():
    files = {"setup.py": SCRIPT.format(""), "setup.cfg": NAMED, "requirements.txt": "a\n-r requirements.txt\n-r b.txt"}
    metadata = read(SOURCES | files | {"b.txt": b"\xff"}).metadata
    assert (metadata.requires, metadata.requires_known) == (("a",), False)


def test_an_option_among_the_requirements_stops_the_build(tmp_path):
    root = checkout(tmp_path / "repository", {"setup.cfg": NAMED, "requirements.txt": "first\n-c limits.txt\n"})
    (finding,) = nslint_json(root, "check", "--select", "does-not-build")["findings"]
    assert (finding["path"], finding["line"]) == ("requirements.txt", 2)
    with pytest.raises(subprocess.CalledProcessError):
        real.build(root, tmp_path / "out")


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_an_extension(tmp_path):
    files = {"setup.cfg": NAMED + "[extension:acme.fast]\nsources = fast.c\n", "fast.c": "int nothing;\n"}
    root = checkout(tmp_path / "repository", files)
    assert importable(predict(root).files) == importable(contents(real.build(root, tmp_path / "out")))


def test_the_remedy_speaks_of_pbr(tmp_path):
    root = checkout(tmp_path, {"setup.cfg": NAMED, "acme/__init__.py": "import acme.bare.x"}, "libs/one")
    (finding,) = [one for one in nslint_json(root, "check")["findings"] if one["rule"] == "unshipped-portion"]
    assert "[files]" in finding["fix"]


@pytest.mark.parametrize(
    ("script", "place"),
    [
        (SCRIPT.format(""), "web/requirements.txt"),
        ("import setuptools\nsetuptools.setup(install_requires=['idna>=3'])", "install_requires of web/setup.py"),
    ],
)
def test_a_missing_requirement_belongs_where_the_others_are_read_from(tmp_path, script, place):
    files = project("core", {"core.py": ""}) | {"web/setup.py": script, "web/setup.cfg": NAMED}
    files |= {"web/requirements.txt": "idna>=3  # BSD\n", "web/acme/__init__.py": "import core\n"}
    files["web/setup.cfg"] += "classifiers = Framework :: Acme\n"
    [finding] = nslint_json(write(tmp_path, files), "check")["findings"]
    assert place in finding["fix"]
