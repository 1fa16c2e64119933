"""What the setuptools reader says besides the files: doubts, refusals, reasons and the other install modes."""

import pytest

from nslint.backends.setuptools import is_project, read_options
from nslint.model.errors import FileError
from nslint.model.installs import LinkTree, NamespaceLine, PathLine
from tests.support.setuptools_oracle import FOLDER, project_of, read
from tests.support.trees import commit_all, nslint_json, write

SOURCES = {"acme/core/__init__.py": "", "acme/core/sub/m.py": "", "tests/__init__.py": ""}
PYPROJECT = '[project]\nname = "x"\nversion = "1"\n'


def script(body):
    return SOURCES | {"setup.py": f"import os, sys, helper; from setuptools import *\n{body}\n"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"setup.py": "from setuptools import setup\nsetup()"}, True),
        ({"setup.py": "def main():\n    import setuptools\n    setuptools.setup()\nmain()"}, True),
        ({"setup.py": "from distutils.core import setup as build\nbuild()"}, True),
        ({"setup.py": "from tools import setup\nsetup(name='x', version='1')"}, True),
        ({"setup.py": "import setuptools\nprint 'old'"}, True),
        ({"setup.py": "def setup(app): ...\nsetup(None)"}, False),
        ({"setup.py": "import django\ndjango.setup()"}, False),
        ({"setup.py": "'''from setuptools import setup\nsetup()'''"}, False),
        ({"setup.cfg": "[flake8]\nname = x\n[metadata]\nlicense_files = LICENSE\n[other]\nname = y\n"}, False),
        ({"setup.cfg": "[metadata]\r\nversion = 1\r\nName = x\r\n"}, True),
        ({"pyproject.toml": "[tool.ruff]\nline-length = 1\n"}, False),
        ({"pyproject.toml": PYPROJECT}, True),
    ],
)
def test_what_is_a_project(files, expected):
    assert is_project(project_of(files)) is expected


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("found = helper.find()\nsetup(name='x', packages=found)", 2, "packages depends on `helper.find()`"),
        (
            "p = []\nif sys.platform == 'win32':\n    p.append('acme')\nsetup(packages=p)",
            3,
            "`sys.platform == 'win32'`",
        ),
        ("p = ['acme.core']\nhelper.extend(p)\nsetup(packages=p)", 3, "`helper.extend(p)`"),
        ("p = ['acme.core']\nwhile helper.more():\n    p.pop()\nsetup(packages=p)", 3, "`while helper.more():`"),
        ("setup(packages=['acme.core'], package_dir={'': os.environ['SRC']})", 2, "package_dir depends on"),
        ("setup(**helper.options())", 2, "the arguments of setup() depend on `helper.options()`"),
        ("helper.setup(name='x')", 2, "`helper.setup`"),
        ("setup(packages=find_packages('../../..'))", 2, "outside the repository"),
        ("setup(packages=open('/etc/hostname').read().split())", 2, "outside the repository"),
        ("setup(packages=[], cmdclass={'build_py': helper.Build})", 2, "replaces the build_py command"),
        ("setup(packages=['acme.core'], package_data=helper.data())", 2, "package_data depends on"),
        ("setup(packages=[], ext_modules=helper.extensions())", 2, "ext_modules depends on"),
        ("import shutil\nshutil.copytree('../a', 'acme/a')\nsetup(packages=[])", 3, "adds files"),
        ("import shutil\nshutil.copy('../a.py', 'acme/core')\nsetup(packages=[])", 3, "adds or removes a module"),
        ("os.remove(os.path.join('acme', '__init__.py'))\nsetup(packages=[])", 2, "adds or removes a module"),
        ("os.chdir('acme')\nsetup(packages=[])", 2, "moves to another folder"),
        ("setup(pbr=True)", 2, "whether it is installed"),
        ("if helper.a:\n    setup(packages=[])\nelse:\n    setup(packages=['tests'])", 5, "several ways"),
    ],
)
def test_a_doubt_names_its_expression_and_line(body, line, words):
    (doubt,) = read(script(body)).doubts
    assert (doubt.path, doubt.line) == (f"{FOLDER}/setup.py", line)
    assert words in doubt.reason
    assert f'[tool.nslint.distributions."{FOLDER}"]' in doubt.hint


def test_dynamic_metadata_is_no_doubt():
    body = "r = ['a']\nif os.name == 'nt':\n    r += ['b']\nsetup(name='x', version=helper.V, install_requires=r)"
    found = read(script(body))
    assert (found.metadata.version, found.metadata.requires, found.metadata.requires_known) == (None, ("a",), False)
    assert not found.doubts


def test_moving_other_files_or_tidying_up_is_no_doubt():
    body = "import shutil\nshutil.copy('../LICENSE', '.')\nsetup(packages=['tests'])\nos.remove('made.py')"
    assert not read(script(body)).doubts


def test_unknown_data_is_no_doubt_where_it_could_add_no_module():
    assert not read(script("setup(packages=['tests'], package_data=helper.data())")).doubts


def test_the_target_python_decides_a_version_test():
    files = script("setup(packages=['tests'] if sys.version_info >= (3, 12) else [])")
    assert [list(read(files, python=(3, minor)).files) for minor in (11, 12)] == [[], ["tests/__init__.py"]]
    assert read(script("setup(packages=[] if sys.version_info > (3, 12, 4) else ['tests'])"), python=(3, 12)).doubts


@pytest.mark.parametrize(
    ("files", "place", "words"),
    [
        (script("setup(\n  packages=['gone'])"), "setup.py:3", "'gone', which is not there"),
        (script("setup(packages=[1])"), "setup.py:2", "must be a list of strings"),
        (script("setup(package_dir={'': '../../..'})"), "setup.py:2", "outside the repository"),
        (script("raise SystemExit('use the new name')"), "setup.py:2", "raises an exception"),
        (script("helper.main()"), "setup.py:1", "no call of setup()"),
        (script("setup(packages=['a.' * 9999])"), "setup.py:2", "longer than 1,000"),
        (script("setup(packages=['acme.core'], namespace_packages=['acme.core'])"), "setup.py:2", "declare_namespace"),
        ({"setup.cfg": "\ufeff[metadata]\nname = x\n"}, "setup.cfg:1", "byte order mark"),
        ({"setup.cfg": "[metadata]\nname = x\n".encode("utf-16")}, "setup.cfg:1", "not UTF-8"),
        ({"setup.cfg": "[metadata]\nname = x\nname = y\n"}, "setup.cfg:3", "already exists"),
        ({"setup.cfg": "[metadata]\nname = x\nsummary = 5%\n"}, "setup.cfg:3", "%%"),
        ({"setup.cfg": "[options]\n\nPackage-Dir = src\n"}, "setup.cfg:3", "`name = value`"),
        (
            {"pyproject.toml": PYPROJECT + "[tool.setuptools]\npy_modules = []\n"},
            "pyproject.toml:5",
            "write py-modules",
        ),
        ({"pyproject.toml": PYPROJECT, "a/m.py": "", "b/m.py": ""}, "pyproject.toml:1", "packages (a, b)"),
    ],
)
def test_a_refusal_names_its_cause(files, place, words):
    with pytest.raises(FileError) as raised:
        read(files)
    assert str(raised.value).startswith(f"{FOLDER}/{place}: ")
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("packages", "excluded", "hint"),
    [
        ("find_packages(exclude=['tests'])", ["tests/__init__.py"], "use find_namespace_packages()"),
        ("find_namespace_packages(include=['acme.core'])", ["tests/__init__.py"], "end the pattern with `*`"),
        ("[p for p in find_namespace_packages() if 'sub' not in p]", ["acme/core/sub/m.py"], ""),
        ("['acme.core']", [], "`packages`"),
    ],
)
def test_selection_tells_a_decision_from_an_accident(packages, excluded, hint):
    selection = read(script(f"setup(packages={packages})")).selection
    assert (selection.excluded, selection.listing or selection.hint) == (
        {f"{FOLDER}/{path}" for path in excluded},
        hint,
    )


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("setup.py", "import setuptools\n\nfound = setuptools.find_packages()\nsetuptools.setup(packages=found)", 3),
        ("setup.cfg", "[options]\nzip_safe = no\npackages = find:\n", 3),
        ("pyproject.toml", PYPROJECT + "[tool.setuptools.packages.find]\nnamespaces = false\n", 5),
    ],
)
def test_a_search_knows_where_it_is_asked_for(name, text, line):
    (search,) = read_options(project_of({name: text})).searches
    assert (search.namespaces, search.path, search.line) == (False, f"{FOLDER}/{name}", line)


def test_extension_modules_stand_where_an_in_place_build_puts_them():
    body = (
        "class Made(Extension):\n    def __init__(self, name):\n        super().__init__(name, sources=[])\n"
        "setup(ext_modules=[Extension('core._fast', ['fast.c']), Made('_made')], ext_package='acme')"
    )
    assert read(script(body)).files == {path: f"{FOLDER}/{path}" for path in ("acme/_made.so", "acme/core/_fast.so")}


def test_compat_and_strict_modes_with_legacy_namespaces():
    body = "setup(name='x', version='1', packages=['acme', 'acme.core'], namespace_packages=['acme'])"
    found = read(script(body) | {"acme/__init__.py": "declare_namespace"})
    sources = {path: f"{FOLDER}/{path}" for path in ("acme/__init__.py", "acme/core/__init__.py")}
    pin = (NamespaceLine("acme", f"{FOLDER}/acme"),)
    assert list(found.files) == ["acme/core/__init__.py"]
    assert [file.lines for file in found.installs["compat"].pth_files] == [(PathLine(FOLDER),), pin]
    assert [file.lines for file in found.installs["strict"].pth_files] == [(LinkTree(sources),), pin]


def test_setuptools_scm_adds_tracked_files_and_its_version_file(tmp_path):
    settings = (
        f'[build-system]\nrequires = ["setuptools", "setuptools_scm>=8"]\n{PYPROJECT}'
        '[tool.setuptools]\npackages = ["acme.core"]\n[tool.setuptools_scm]\nversion_file = "acme/core/_version.py"\n'
    )
    (found,) = nslint_json(commit_all(write(tmp_path, SOURCES | {"pyproject.toml": settings})), "list")["distributions"]
    assert list(found["files"]) == ["acme/core/__init__.py", "acme/core/_version.py", "acme/core/sub/m.py"]
