"""Projects that share `acme` with a sibling, and in which something besides `import` reads `acme/__init__.py`.

Each function takes a random generator, and gives the project's files and what `--fix` has to make of that file.
"""

from typing import NamedTuple

from tests.support.trees import pyproject

DOCSTRING = '"""Tools of Acme."""\n'
VERSION = '__version__ = "1.2"\n'
DECLARE = '__import__("pkg_resources").declare_namespace(__name__)\n'
INIT = "src/acme/__init__.py"
PATHS = [f'"{INIT}"', 'os.path.join("src", "acme", "__init__.py")', 'str(Path("src") / NAME / "__init__.py")']
HATCH_WHEEL = '[tool.hatch.build.targets.wheel]\npackages = ["src/acme"]\n'


class Project(NamedTuple):
    files: dict  # besides src/acme/own/__init__.py, unless it is among them
    outcome: str  # "deleted", "extended" or "declined"
    program: str | None = None  # what its build needs


def setup_py(head="", finder="find_packages", **arguments):
    given = "".join(f"    {name}={value},\n" for name, value in ({"version": '"1"'} | arguments).items())
    return (
        f"import ast, os, re, runpy\nfrom pathlib import Path\nfrom setuptools import {finder}, setup\n"
        f'NAME = "acme"\n{head}\nsetup(\n    name="acme-own",\n{given}'
        f'    package_dir={{"": "src"}},\n    packages={finder}("src"),\n)\n'
    )


def dynamic(text, key):
    stated = {"version": 'version = "1.0"', "description": 'description = "x"'}[key]
    return text.replace(stated, f'dynamic = ["{key}"]')


def executed_by_setup_py(dice):
    path = dice.choice(PATHS)
    head = dice.choice([f"about = {{}}\nexec(open({path}).read(), about)", f"about = runpy.run_path({path})"])
    return Project({"setup.py": setup_py(head, version='about["__version__"]'), INIT: VERSION}, "extended")


def executed_by_a_helper(dice):
    """The file that names it is not the one that runs it, or is not the script itself."""
    folder = dice.choice([".", "tools", "../tools"])
    named_here, named_there = dice.choice(
        [(PATHS[0], "None"), ("None", PATHS[0]), ('"src/acme/__init__" + ".py"', "0")]
    )
    helper = (
        f"def load(path):\n    about = {{}}\n    exec(open(path or {named_there}).read(), about)\n    return about\n"
    )
    head = f"import sys\nsys.path.insert(0, {folder!r})\nfrom meta import load"
    script = setup_py(head, version=f'load({named_here})["__version__"]')
    return Project({"setup.py": script, f"{folder}/meta.py": helper, INIT: VERSION}, "extended")


def searched_by_setup_py(dice):
    version = f"re.search('__version__ = \"(.+)\"', open({dice.choice(PATHS)}).read())[1]"
    return Project({"setup.py": setup_py(version=version), INIT: VERSION}, "extended")


def split_by_setup_py(dice):
    version = dice.choice(
        [
            "{}.read().split('\"')[1]",
            "re.search('\"(.+)\"', {}.readline())[1]",
            "ast.parse({}.read()).body[0].value.value",
        ]
    ).format(f"open({dice.choice(PATHS)})")
    return Project({"setup.py": setup_py(version=version), INIT: VERSION}, "declined")


def docstring_in_setup_py(dice):
    description = f"ast.get_docstring(ast.parse(open({dice.choice(PATHS)}).read()))"
    return Project({"setup.py": setup_py(description=description), INIT: DOCSTRING}, "extended")


def setup_py_reads_another_init(dice):
    path = dice.choice(['"src/acme/own/__init__.py"', 'os.path.join("src", NAME, OWN, "__init__.py")'])
    head = f'OWN = "own"\nabout = runpy.run_path({path})'
    files = {"setup.py": setup_py(head, version='about["__version__"]'), "src/acme/own/__init__.py": VERSION}
    return Project(files | {INIT: ""}, "deleted")


def flit_description(dice):
    settings = pyproject("acme-own", "flit", tail='[tool.flit.module]\nname = "acme"')
    return Project({"pyproject.toml": dynamic(settings, "description"), INIT: DOCSTRING}, "extended")


def version_path(dice):
    source, text = dice.choice([('pattern = "# (?P<version>.+)"', "# 1.2\n"), ('source = "code"', VERSION)])
    settings = pyproject("acme-own", tail=f'{HATCH_WHEEL}[tool.hatch.version]\npath = "{INIT}"\n{source}')
    return Project({"pyproject.toml": dynamic(settings, "version"), INIT: text}, "extended")


def sdist_setting(dice):
    tail = f'{HATCH_WHEEL}[tool.hatch.build.targets.sdist.force-include]\n"{INIT}" = "{INIT}"'
    return Project({"pyproject.toml": pyproject("acme-own", tail=tail), INIT: ""}, "extended")


def native_build(requirement, backend, tail=""):
    return (
        f'[build-system]\nrequires = ["{requirement}"]\nbuild-backend = "{backend}"\n'
        f'[project]\nname = "acme-own"\nversion = "1"\n{tail}'
    )


def meson_build(dice):
    script = (
        "project('own')\npy = import('python').find_installation()\n"
        f"py.install_sources('{INIT}', subdir: 'acme')\n"
        "py.install_sources('src/acme/own/__init__.py', subdir: 'acme/own')\n"
    )
    files = {"pyproject.toml": native_build("meson-python", "mesonpy"), "meson.build": script, INIT: ""}
    return Project(files, "extended", "meson")


def cmake_install(dice):
    settings = native_build(
        "scikit-build-core", "scikit_build_core.build", '[tool.scikit-build]\nwheel.packages = ["src/acme"]\n'
    )
    script = (
        f"cmake_minimum_required(VERSION 3.15)\nproject(own LANGUAGES NONE)\ninstall(FILES {INIT} DESTINATION acme)\n"
    )
    return Project({"pyproject.toml": settings, "CMakeLists.txt": script, INIT: ""}, "extended", "cmake")


NEEDING_THE_FILE = [
    "import os, acme\nos.path.dirname(acme.__file__)",
    "import os, acme as top\nos.path.dirname(getattr(top, '__file__'))",
    "import os\nfrom .. import __file__ as top\nos.path.dirname(top)",
    "import os, sys\nos.path.dirname(sys.modules[__name__.split('.')[0]].__file__)",
    "import importlib, os\ntop = importlib.import_module('acme')\nos.path.dirname(top.__file__)",
    "from pkgutil import get_data as get\nTOP = 'acme'\nget(TOP, 'table.json').decode()",
    "import inspect, acme\ninspect.getfile(acme)",
    "import importlib.util, os\nfound = importlib.util.find_spec('acme')\nos.path.dirname(found.origin)",
    "import acme.__init__\n",
]


def code_needs_the_file(dice):
    code = dice.choice(NEEDING_THE_FILE)
    files = {"src/acme/own/__init__.py": code, "src/acme/table.json": "{}", INIT: ""}
    return Project(files | {"pyproject.toml": pyproject("acme-own", tail=HATCH_WHEEL)}, "extended")


def code_needs_only_its_own_file(dice):
    code = "import importlib.resources, acme.own as me\n__file__, me.__file__, importlib.resources.files(me)"
    settings = pyproject("acme-own", tail=f'{HATCH_WHEEL}[tool.ruff.lint.per-file-ignores]\n"__init__.py" = ["F401"]')
    return Project({"pyproject.toml": settings, "src/acme/own/__init__.py": code, INIT: ""}, "deleted")


def relative_import_in_a_test(dice):
    files = {"src/acme/shared.py": "x = 1\n", "src/acme/own/test_own.py": "from . import x\ndef test_x(): ...\n"}
    climbing = dice.choice(["src/acme/own/test_own.py", "src/acme/own/__init__.py"])
    files[climbing] = "from ..shared import x\ndef test_x(): ...\n"
    return Project(files | {"pyproject.toml": pyproject("acme-own", tail=HATCH_WHEEL), INIT: ""}, "extended")


def folders_that_must_stay_out(dice):
    ignored = dice.sample(["acme/own/local", "acme/own/data/local", "acme/local", "local"], 2)
    files = {f"src/{folder}/{dice.choice(['settings.py', 'key.json'])}": "" for folder in ignored}
    files |= {"src/acme/own/data/table.csv": "", "src/acme/own/tests/check.py": "", ".gitignore": "local/\nmade/\n"}
    generated = {"src/acme/own/made/__init__.py": "", "src/acme/own/__init__.py": "import acme.own.made\n"}
    script = setup_py(package_data='{"": ["*.json"]}')
    return Project(files | generated | {"setup.py": script, INIT: ""}, "deleted")


def namespace_packages(dice):
    script = setup_py(finder=dice.choice(["find_packages", "find_namespace_packages"]), namespace_packages='["acme"]')
    return Project({"setup.py": script, INIT: DECLARE, "../nslint.toml": "namespaces.acme.style = 'native'"}, "deleted")


PROJECTS = [
    executed_by_setup_py,
    executed_by_a_helper,
    searched_by_setup_py,
    split_by_setup_py,
    docstring_in_setup_py,
    setup_py_reads_another_init,
    flit_description,
    version_path,
    sdist_setting,
    meson_build,
    cmake_install,
    code_needs_the_file,
    code_needs_only_its_own_file,
    relative_import_in_a_test,
    folders_that_must_stay_out,
    namespace_packages,
]
