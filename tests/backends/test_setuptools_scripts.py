"""What setup.py files really look like. Each is built for real, and must be predicted with no doubt."""

import pytest

from tests.support.setuptools_oracle import predicted, really_built
from tests.support.trees import write

SOURCES = {
    "acme/core/__init__.py": "",
    "acme/core/sub/__init__.py": "",
    "acme/extra/m.py": "",
    "tests/__init__.py": "",
    "about.py": "NAME = 'acme-core'\nVERSION = '1.0'\n",
    "requirements.txt": "# pinned\nacme-base>=1  # why\n\nother\n",
    "README.md": "text",
}
HEAD = (
    "import os, sys, setuptools\nfrom setuptools import setup, find_packages, find_namespace_packages\n"
    "META = dict(name='acme-core', version='1.0')\n"
)
SCRIPTS = {
    "strings": """
NAME = "acme-core"
top, last = NAME.split("-")
setup(name="%s-%s" % (top, last), version="{}.{minor}".format(1, minor=0),
      packages=[NAME.replace("-", "."), f"{top}.{last!s}.sub", ".".join([top, "EXTRA".lower()])])
""",
    "aliases": """
import setuptools as st
from setuptools import setup as build
from setuptools.discovery import PEP420PackageFinder as Finder
build(packages=Finder.find(include=("acme*",)) + st.find_packages(), **META)
""",
    "filtered and appended": """
packages = [p for p in setuptools.PEP420PackageFinder.find() if p.startswith("acme.core")]
namespaces = []
if "acme.core" in packages:
    namespaces.append("acme.extra")
if "acme.other" in packages:
    namespaces.append("tests")
packages += namespaces
setup(packages=packages, **META)
""",
    "prefixed": "setup(packages=['acme.' + each for each in find_packages(where='acme')], **META)",
    "a lone string is its letters": "setup(packages=find_packages(exclude='tests'), **META)",
    "keywords built up": """
options = {"packages": ["acme.core"], "long_description": open("README.md").read(), **META}
options["install_requires"] = ["a"]
options.update(py_modules=["about"])
options.setdefault("packages", [])
if os.environ.get("DOCS"):
    options["description"] = "x"
del options["install_requires"]
setup(**options)
""",
    "paths": """
from pathlib import Path
here = os.path.abspath(os.path.dirname(__file__))
os.chdir(here)
ROOT = Path(__file__).resolve().parent
requires = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
setup(packages=find_namespace_packages(here, include=["acme.*"]), install_requires=requires,
      py_modules=[path.stem for path in ROOT.glob("a*.py")], **META)
""",
    "helpers": """
def requirements(name="requirements.txt"):
    with open(name) as file:
        return [line.strip() for line in file if line.strip() and not line.startswith("#")]

def packages(top):
    found = []
    for folder, _, files in os.walk(top):
        if "__init__.py" not in files:
            continue
        found.append(folder.replace(os.sep, "."))
    return found

def main():
    setup(packages=sorted(set(packages("acme"))), install_requires=requirements(), **META)

if __name__ == "__main__":
    main()
""",
    "fallback import and guards": """
try:
    from setuptools import setup
except ImportError:
    from distutils.core import setup
try:
    import acme_old
    raise Exception("uninstall it")
except ImportError:
    pass
if sys.argv[-1] == "publish":
    os.system("upload")
    sys.exit()
setup(packages=list(filter(lambda name: "sub" not in name, find_namespace_packages())), **META)
""",
    "python version": """
packages = ["acme.core"]
if sys.version_info < (3, 8) or sys.version_info[0] == 2:
    packages.append("tests")
elif sys.version_info.major >= 3 and sys.version_info[:2] >= (3, 10):
    packages.extend(["acme.extra"])
setup(packages=packages, **META)
""",
    "exec": """
about = {}
with open("about.py") as file:
    exec(file.read(), about)
setup(name=about["NAME"], version=about["VERSION"], packages=["acme/core"])
""",
    "exec of compiled code": """
with open("about.py") as file:
    exec(compile(file.read(), file.name, "exec"))
setup(name=NAME, version=VERSION, packages=["acme/core"])
""",
    "an import in an expression": """
__import__("setuptools").setup(packages=["acme.core"], **META)
""",
    "a value is as it was when assigned": """
base = ["acme.core"]
first = base + ["acme.extra"]
both = base + first
base.append("tests")
setup(packages=both, **META)
""",
    "unrelated work is not done": """
unused = [[x for x in range(1000)] for y in range(300)]
setup(packages=["acme.core"], description=str(len([x for x in range(300_000)])), **META)
""",
    "a generated module": """
with open(os.path.join("acme", "core", "_version.py"), "w") as file:
    file.write("")
setup(packages=["acme.core"], **META)
""",
    "entry points and markers": """
setup(packages=["acme.core"], extras_require={":python_version>'3'": ["marked"], "dev": ["pytest"]},
      entry_points='''
      [console_scripts]
      run = acme.core.cli:main [extra]
      ''', **META)
""",
    "commands that ship nothing": """
from setuptools.command.sdist import sdist
class Sdist(sdist):
    def run(self): pass
setup(packages=["acme.core"], cmdclass={"sdist": Sdist}, entry_points={"g": "a = acme.core"}, **META)
""",
    "the folder as a package": "setup(packages=['top'], package_dir={'top': ''}, **META)",
    "the folder's modules": "setup(packages=[''], **META)",
}
SCRIPT = HEAD + "setup(packages=find_namespace_packages(include=['acme*']), author='Zoë', **META)\n"
CONFIG = "[metadata]\nname = acme-core\nversion = 1.0\nauthor = Zoë\n\n[options]\npackages =\n    acme.core\n"
PYPROJECT = '[project]\nname = "acme-core"\nversion = "1.0"\n'
LISTED = '[tool.setuptools]\npackages = ["acme.core"]\n'
FILES = {name: {"setup.py": HEAD + text} for name, text in SCRIPTS.items()} | {
    "script with a BOM and CRLF": {"setup.py": "\ufeff" + SCRIPT.replace("\n", "\r\n")},
    "script with a coding line": {"setup.py": ("# coding: latin-1\n" + SCRIPT).encode("latin-1")},
    "config with CRLF and tabs": {"setup.cfg": CONFIG.replace("    ", "\t").replace("\n", "\r\n")},
    "config with other spellings": {"setup.cfg": CONFIG.replace("name =", "Name:") + "Py-Modules: about\n; note\n"},
    "config with interpolation": {"setup.cfg": CONFIG + "py_modules = %(it)s\n[DEFAULT]\nit = about\n"},
    "config with files": {
        "setup.cfg": CONFIG + "install_requires = file: requirements.txt\n[options.entry_points]\nA-b = c = acme.d:e\n"
    },
    "config with a BOM": {"setup.cfg": "\ufeff" + CONFIG},
    "config with a bare percent": {"setup.cfg": CONFIG.replace("Zoë", "100%")},
    "config with a key twice": {"setup.cfg": CONFIG + "packages = tests\n"},
    "config with an unknown section": {"setup.cfg": CONFIG + "[options.package-data]\n* = *.py\n"},
    "manifest with a BOM and CRLF": {
        "pyproject.toml": PYPROJECT + LISTED,
        "MANIFEST.in": "\ufeffgraft acme\r\ninclude acme/core/sub/b.py\r\n",
        "acme/core/sub/b.py": "",
    },
    "dynamic dependencies": {
        "pyproject.toml": PYPROJECT
        + 'dynamic = ["dependencies"]\n[tool.setuptools.dynamic]\ndependencies.file = "requirements.txt"\n'
    },
    "dependencies that are not dynamic": {
        "pyproject.toml": PYPROJECT,
        "setup.py": HEAD + "setup(install_requires=['ignored'])",
    },
    "underscores in pyproject": {"pyproject.toml": PYPROJECT + '[tool.setuptools]\npy_modules = ["about"]\n'},
    "a pattern among packages": {"pyproject.toml": PYPROJECT + LISTED.replace("core", "*")},
    "an empty find": {"pyproject.toml": PYPROJECT + "[tool.setuptools.packages]\nfind = {}\n"},
    "packages without find": {"pyproject.toml": PYPROJECT + "[tool.setuptools.packages]\n"},
    "tool settings without a project": {"pyproject.toml": LISTED, "setup.py": HEAD + "setup(**META)"},
    "a missing folder": {"pyproject.toml": PYPROJECT + LISTED.replace("core", "gone")},
    "two top-level packages": {"pyproject.toml": PYPROJECT, "second/data.txt": ""},
    "import names": {"pyproject.toml": PYPROJECT + 'import-names = ["acme"]\n'},
    "stubs": {"pyproject.toml": PYPROJECT, "acme-stubs/__init__.pyi": ""},
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folders = [write(tmp_path_factory.mktemp("project"), SOURCES | files) for files in FILES.values()]
    return dict(zip(FILES, really_built(folders), strict=True))


@pytest.mark.parametrize("name", FILES)
def test_prediction_is_the_real_build(name, outcomes):
    assert predicted(SOURCES | FILES[name]) == outcomes[name]
    assert name not in SCRIPTS or outcomes[name] != "refused"
