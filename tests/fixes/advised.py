"""Repositories with one finding each, whose `fix:` line spells out an edit."""

from typing import NamedTuple

from tests.support.trees import EXTEND_PATH, project, pyproject


class Case(NamedTuple):
    rule: str
    files: dict
    cured: str  # a statement that fails before the edit and works after it; empty where no import is at stake
    mode: str = "wheel"  # or "editable", or "sdist" for a wheel that is built from the sdist
    wanted: tuple = ()  # the distributions to ask the installer for, with their requirements; by default, all
    lost: tuple = ()  # the modules that are meant to go
    outside: tuple = ()  # distributions on the index, each with one module of its name


CODE = "VALUE = 1\n"
DECLARE = '__import__("pkg_resources").declare_namespace(__name__)\n'
CLUTTER = {"tax/docs/conf.py": CODE, "tax/examples/simple.py": CODE}
CORE = project("core", {"acme/core/__init__.py": CODE})
WEB = project("web", {"acme/web/__init__.py": CODE})


def tax(*paths):
    """Modules of the project `tax`, by their paths in it. Beside them lie some that are not to be shipped."""
    return {f"tax/{path}": CODE for path in paths} | CLUTTER


def setup_py(arguments="packages=find_packages()"):
    script = f"from setuptools import find_packages, setup\nsetup(name='tax', version='1', {arguments})\n"
    return {"tax/setup.py": script}


def setup_cfg(options):
    settings = f"[metadata]\nname = tax\nversion = 1\n[options]\n{options}\n"
    return {"tax/setup.cfg": settings, "tax/setup.py": "import setuptools\nsetuptools.setup()\n"}


def toml(backend, tail=""):
    return {"tax/pyproject.toml": pyproject("tax", backend, tail=tail)}


def importing(statement, use, package="tax"):
    """The package `tax` has a module `rates`, and means it with this statement."""
    sources = {f"{package}/__init__.py": f"{statement}\nRATE = {use}\n", f"{package}/rates.py": CODE}
    cure = f"__import__('{package.replace('/', '.')}')"
    return Case("missing-module", project("tax", sources), cure)


def command(target):
    return f'scripts.run = "{target}:VALUE"\n'


LOADS_COMMAND = "import importlib.metadata as m; [point.load() for point in m.distribution('tax').entry_points]"
NO_NAMESPACES = "[tool.setuptools.packages.find]\nnamespaces = false"
BARE_SUBFOLDER = tax("tax/rates/eu.py") | {"tax/tax/__init__.py": CODE, "tax/tax/views.py": "import tax.rates.eu"}
SECOND_PACKAGE = tax("src/tax/__init__.py", "src/acme/tax/__init__.py") | CORE
TWO_PORTIONS = tax("src/acme/tax/__init__.py", "src/acme/vat/__init__.py") | CORE
SCRIPTS = tax("tax/__init__.py", "scripts/runner.py")
READS_DATA = {
    "tax/src/tax/__init__.py": "import pathlib\nRATES = (pathlib.Path(__file__).parent / 'rates.json').read_text()\n",
    "tax/src/tax/rates.json": "{}",
}
IMPORTS_CORE = "import acme.core\n"
READS_REQUIREMENTS = "[tool.setuptools.dynamic]\ndependencies = { file = ['requirements.txt'] }"
HOST = project("core", {"acme/__init__.py": "def run(): ...\n"})
HATCH_WHEEL = "[tool.hatch.build.targets.wheel]\n"
POETRY_ONLY = (
    '[build-system]\nrequires = ["poetry-core"]\nbuild-backend = "poetry.core.masonry.api"\n'
    '[tool.poetry]\nname = "tax"\nversion = "1"\ndescription = ""\nauthors = []\n'
)

CASES = {
    "a module beside the package": Case(
        "unshipped-portion", setup_py() | tax("limits.py") | {"tax/tax/__init__.py": "import limits\n"}, "import tax"
    ),
    "an empty stray file": Case(
        "stray-init", CORE | WEB | {"web/src/acme/__init__.py": ""}, "import acme.core", "editable"
    ),
    "a stray file that find_packages needs": Case(
        "stray-init",
        CORE
        | setup_py("package_dir={'': 'src'}, packages=find_packages('src')")
        | tax("src/acme/tax/__init__.py", "src/acme/tax/tests/check.py", "src/tools/release.py")
        | {"tax/src/acme/__init__.py": ""},
        "import acme.core",
        "editable",
    ),
    "a stray file that code needs": Case(
        "stray-init",
        CORE | project("web", {"acme/__init__.py": "", "acme/web.py": "import acme\nHOME = acme.__file__ + ''\n"}),
        "import acme.core",
        "editable",
    ),
    "a host without extend_path": Case(
        "mixed-styles", HOST | project("web", {"acme/web.py": CODE}, ["core"]), "import acme.web", "editable"
    ),
    "namespace_packages": Case(
        "mixed-styles",
        CORE
        | setup_py("namespace_packages=['acme'], packages=find_packages()")
        | tax("acme/tax/__init__.py")
        | {"tax/acme/__init__.py": DECLARE},
        "",
    ),
    "declare_namespace": Case(
        "pkg-resources",
        project("core", {"acme/__init__.py": DECLARE, "acme/core.py": CODE})
        | project("web", {"acme/__init__.py": EXTEND_PATH, "acme/web.py": CODE}),
        "import acme.core, acme.web",
        "editable",
    ),
    "a file that the style asks for": Case(
        "namespace-style", WEB | {"nslint.toml": "namespaces.acme.style = 'pkgutil'"}, ""
    ),
    "a plugin that is not listed": Case(
        "unlisted-plugin",
        CORE
        | project("web", {"acme/web/__init__.py": "from pkgutil import iter_modules\n"})
        | project("csv", {"acme/csv/reader.py": CODE}),
        "import acme, pkgutil; assert 'csv' in [found.name for found in pkgutil.iter_modules(acme.__path__)]",
    ),
    "a folder without its file": Case(
        "missing-init",
        project("tax", {"tax/__init__.py": CODE, "tax/rates/eu.py": CODE})
        | {"nslint.toml": "extend-select = ['missing-init']"},
        "import tax.rates; tax.rates.__file__ + ''",
    ),
    "a stray stub": Case("stray-stub-init", CORE | WEB | {"web/src/acme/__init__.pyi": ""}, ""),
    "a claim on the namespace": Case(
        "import-names", CORE | project("web", {"acme/web/__init__.py": CODE}, tail='import-names = ["acme"]'), ""
    ),
    "tests in the wheel": Case(
        "stray-top-level",
        setup_py() | tax("tax/__init__.py", "tests/__init__.py", "tests/unit/__init__.py"),
        "",
        lost=("tests", "tests.unit"),
    ),
    # Empty wheels
    **{
        f"an empty wheel from {name}": Case(
            "empty-wheel",
            settings | tax(f"{root}acme/tax/__init__.py", f"{root}acme/tax/eu/__init__.py"),
            "import acme.tax.eu",
        )
        for name, settings, root in [
            ("find_packages", setup_py(), ""),
            ("find:", setup_cfg("packages = find:"), ""),
            ("namespaces = false", toml("setuptools", NO_NAMESPACES), ""),
            (
                "a search of its own",
                {
                    "tax/setup.py": setup_py()["tax/setup.py"].replace(
                        "setup(", "import setuptools\ndef find_packages(): return setuptools.find_packages()\nsetup("
                    )
                }
                | CORE,
                "",
            ),
            (
                "a search in the wrong folder",
                setup_py("packages=find_packages('lib')") | {"tax/lib/notes.txt": ""},
                "src/",
            ),
            (
                "a setup.cfg that looks elsewhere",
                setup_cfg("packages = find:\n[options.packages.find]\nwhere = lib") | {"tax/lib/notes.txt": ""},
                "src/",
            ),
            ("hatchling", toml("hatchling", HATCH_WHEEL + 'packages = ["acme"]'), "src/"),
        ]
    },
    "a search inside the package": Case(
        "empty-wheel", setup_py("packages=find_packages('tax')") | tax("tax/__init__.py"), "import tax"
    ),
    "a folder that is its own package, with a module of the project's name": Case(
        "empty-wheel",
        toml("setuptools", "[tool.setuptools.packages.find]\ninclude = ['tax']")
        | {"tax/__init__.py": "from .tax import VALUE\n", "tax/tax.py": "from .rates import *\n", "tax/rates.py": CODE},
        "from tax import VALUE",
    ),
    "a metapackage that hatchling refuses": Case(
        "does-not-build",
        CORE | {"tax/pyproject.toml": pyproject("tax", requires=["core"], tail="classifiers = ['Typing :: Typed']")},
        "import acme.core",
        wanted=("tax",),
    ),
    "a folder that is its own package": Case(
        "empty-wheel",
        toml("setuptools") | {"tax/__init__.py": "from .rates import VALUE\n", "tax/rates.py": CODE},
        "from tax import VALUE",
        lost=("rates",),
    ),
    **{
        f"{backend} finds no package": Case(
            "does-not-build",
            toml(backend) | tax("src/acme/tax/__init__.py") | project("core", {"acme/core.py": CODE}, ["tax"]),
            "import acme.tax",
        )
        for backend in ("hatchling", "poetry", "flit", "uv")
    },
    # Wheels that lack a part
    **{
        f"a folder that {name} skips": Case("unshipped-portion", settings | BARE_SUBFOLDER, "import tax.views")
        for name, settings in [
            ("find_packages", setup_py()),
            ("a list", setup_py("packages=['tax']")),
            ("a pattern", toml("setuptools", '[tool.setuptools.packages.find]\ninclude = ["tax"]')),
            ("only-packages", toml("hatchling", HATCH_WHEEL + 'packages = ["tax"]\nonly-packages = true')),
        ]
    },
    **{
        f"{backend} ships only the package of the project's name": Case(
            "unshipped-portion", toml(backend) | SECOND_PACKAGE, "import acme.tax"
        )
        for backend in ("hatchling", "poetry", "uv")
    },
    "pdm ships only regular packages": Case(
        "unshipped-portion", toml("pdm") | tax("tax/__init__.py", "acme/tax/__init__.py") | CORE, "import acme.tax"
    ),
    **{
        f"{backend} has a list that is too short": Case(
            "unshipped-portion", toml(backend, tail) | TWO_PORTIONS, "import acme.vat"
        )
        for backend, tail in [
            ("hatchling", HATCH_WHEEL + 'only-include = ["src/acme/tax"]\nsources = ["src"]'),
            ("poetry", '[tool.poetry]\npackages = [{ include = "acme/tax", from = "src" }]'),
            ("pdm", '[tool.pdm.build]\npackage-dir = "src"\nincludes = ["src/acme/tax"]'),
            ("uv", '[tool.uv.build-backend]\nmodule-name = "acme.tax"'),
        ]
    },
    **{
        f"a lone module that {backend} is not given": Case(
            "unshipped-portion",
            toml(backend, tail) | tax("limits.py") | {"tax/tax/__init__.py": "import limits\n"},
            "import tax",
        )
        for backend, tail in [
            ("hatchling", HATCH_WHEEL + 'packages = ["tax"]'),
            ("poetry", '[tool.poetry]\npackages = [{ include = "tax" }]'),
            ("pdm", '[tool.pdm.build]\nincludes = ["tax"]'),
        ]
    },
    "an sdist that is too narrow": Case(
        "lost-in-sdist",
        toml(
            "hatchling",
            HATCH_WHEEL + 'packages = ["src/acme"]\n[tool.hatch.build.targets.sdist]\ninclude = ["src/acme/tax"]',
        )
        | TWO_PORTIONS,
        "import acme.vat",
        "sdist",
    ),
    **{
        f"data that {backend} leaves out": Case(
            "unshipped-data", toml(backend, tail) | READS_DATA | tax("src/tax/views.py"), "import tax"
        )
        for backend, tail in [
            ("setuptools", ""),
            ("pdm", '[tool.pdm.build]\nexcludes = ["**/*.json"]'),
            ("uv", '[tool.uv.build-backend]\nwheel-exclude = ["*.json"]'),
        ]
    },
    "data that setup.py leaves out": Case(
        "unshipped-data", setup_py("packages=['tax'], package_dir={'': 'src'}") | READS_DATA, "import tax"
    ),
    "a folder of data": Case(
        "unshipped-data",
        toml("setuptools")
        | tax("src/tax/__init__.py")
        | {
            "tax/src/tax/web/__init__.py": "import pathlib\nFILES = pathlib.Path(__file__).parent / 'static'\n",
            "tax/src/tax/web/static/css/site.css": "",
        },
        "import tax.web; (tax.web.FILES / 'css/site.css').read_text()",
    ),
    "a marker beside the package": Case(
        "unshipped-data",
        project("tax", {"tax/__init__.py": CODE}) | {"tax/py.typed": ""},
        "import tax; open(tax.__path__[0] + '/py.typed')",
    ),
    # Entry points
    **{
        f"a command in a folder that {name} skips": Case("broken-entry-point", settings | SCRIPTS, LOADS_COMMAND)
        for name, settings in [
            (
                "find_packages",
                setup_py("packages=find_packages(), entry_points={'console_scripts': ['run = scripts.runner:VALUE']}"),
            ),
            ("namespaces = false", toml("setuptools", command("scripts.runner") + NO_NAMESPACES)),
            ("hatchling", toml("hatchling", command("scripts.runner"))),
            ("poetry", toml("poetry", command("scripts.runner"))),
        ]
    },
    "a misspelt command": Case(
        "broken-entry-point",
        project("tax", {"tax/__init__.py": "", "tax/runner.py": CODE}, tail=command("tax.runer")),
        LOADS_COMMAND,
    ),
    "a command whose function has moved": Case(
        "broken-entry-point",
        project("tax", {"tax/cli.py": "", "tax/new.py": "def run(): ...\n"}, tail='scripts.tax = "tax.cli:run"'),
        LOADS_COMMAND,
    ),
    # Requirements
    **{
        f"a requirement that {name} lacks": Case(
            "undeclared-sibling",
            CORE | settings | {"tax/acme/tax/__init__.py": IMPORTS_CORE},
            "import acme.tax",
            wanted=("tax",),
        )
        for name, settings in [
            ("[project]", toml("hatchling", HATCH_WHEEL + 'packages = ["acme"]')),
            ("[tool.poetry]", {"tax/pyproject.toml": POETRY_ONLY + 'packages = [{ include = "acme" }]\n'}),
            ("setup.py", setup_py("packages=['acme.tax']")),
        ]
    },
    "a requirement that Poetry's table lacks, beside a [project] table": Case(
        "undeclared-sibling",
        CORE
        | {
            "tax/pyproject.toml": pyproject("tax", "poetry", tail="[tool.poetry.dependencies]\nidna = '*'").replace(
                "dependencies = []", ""
            ),
            "tax/tax.py": f"import idna\n{IMPORTS_CORE}",
        },
        "import tax",
        wanted=("tax",),
        outside=("idna",),
    ),
    "a requirement that Poetry's table has as optional": Case(
        "undeclared-dependency",
        {
            "tax/pyproject.toml": POETRY_ONLY
            + 'dependencies.idna = { version = "<2", optional = true }\nextras.names = ["idna"]\n',
            "tax/tax.py": "import idna\n",
        },
        "import tax",
        outside=("idna",),
    ),
    "a list of requirements that setuptools is not told to read": Case(
        "undeclared-sibling",
        CORE
        | {
            "tax/pyproject.toml": pyproject(
                "tax", "setuptools", tail="classifiers = ['Typing :: Typed']\n" + READS_REQUIREMENTS
            ).replace("dependencies = []", ""),
            "tax/requirements.txt": "core\n",
            "tax/tax.py": IMPORTS_CORE,
        },
        "import tax",
        wanted=("tax",),
    ),
    "a bound that the sibling has outgrown": Case(
        "unmet-requirement",
        CORE | project("tax", {"acme/tax/__init__.py": IMPORTS_CORE}, ["core<1"]),
        "import acme.tax",
    ),
    "a requirement that only an extra has": Case(
        "undeclared-dependency",
        project("tax", {"tax.py": "import idna\n"}, tail="optional-dependencies.names = ['idna']"),
        "import tax",
        outside=("idna",),
    ),
    # Imports
    "a name in `__all__` alone": Case(
        "missing-name",
        project(
            "tax", {"tax/__init__.py": "from .rates import *\n", "tax/rates.py": f"__all__ = ['GONE', 'VALUE']\n{CODE}"}
        ),
        "from tax import VALUE",
    ),
    "a misspelt name": Case(
        "missing-name",
        project("tax", {"tax/__init__.py": "from .rates import VALUES\nRATE = VALUES\n", "tax/rates.py": CODE}),
        "from tax import RATE",
    ),
    "a name that has moved, beside one that is like it": Case(
        "missing-name",
        project(
            "tax",
            {
                "tax/__init__.py": "from .rates import Rates\n",
                "tax/rates.py": "class Rate: ...\n",
                "tax/tables.py": "class Rates: ...\n",
            },
        ),
        "from tax import Rates; assert Rates.__name__ == 'Rates'",
    ),
    "a name from a neighbour": importing("from rates import VALUE as V", "V"),
    "a neighbour": importing("import os, rates", "rates.VALUE, os.sep"),
    "a neighbour under another name": importing("import rates as table", "table.VALUE"),
    "a neighbour in a package that is named by a keyword": importing("from rates import *", "VALUE", "acme/lambda"),
    "a name by the file's path": importing("from src.tax.rates import VALUE", "VALUE"),
    "a module by the file's path": importing("import src.tax.rates", "src.tax.rates.VALUE"),
    "a module from the folder's path": importing("from src.tax import rates", "rates.VALUE"),
    "a misspelt module": importing("from .ratess import VALUE", "VALUE"),
}
