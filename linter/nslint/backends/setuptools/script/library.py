"""The built-in and imported functions that a setup.py may call and still be understood."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from nslint.backends.project import Project
from nslint.backends.setuptools.find_packages import PackageSearch
from nslint.backends.setuptools.places import LinePlace
from nslint.backends.setuptools.script.folders import Folders
from nslint.backends.setuptools.script.operations import change, items_of, key_of, truth
from nslint.backends.setuptools.script.values import (
    ExtensionModule,
    OpenFile,
    ScriptBudget,
    Unknowable,
    UnknownValue,
    complete,
    known,
)

SETUP = "setuptools.setup"
EXTENSION = "setuptools.Extension"
STAR_NAMES = ("setup", "find_packages", "find_namespace_packages", "Extension")  # of `from setuptools import *`

_ALIASES = {
    "distutils.core.setup": SETUP,
    "setuptools.PackageFinder.find": "setuptools.find_packages",
    "setuptools.PEP420PackageFinder.find": "setuptools.find_namespace_packages",
    "setuptools.discovery.PackageFinder.find": "setuptools.find_packages",
    "setuptools.discovery.PEP420PackageFinder.find": "setuptools.find_namespace_packages",
    "setuptools.extension.Extension": EXTENSION,
    "distutils.core.Extension": EXTENSION,
    "distutils.extension.Extension": EXTENSION,
    "Cython.Distutils.Extension": EXTENSION,
    "pybind11.setup_helpers.Pybind11Extension": EXTENSION,
    "torch.utils.cpp_extension.CppExtension": EXTENSION,
    "torch.utils.cpp_extension.CUDAExtension": EXTENSION,
    "collections.OrderedDict": "dict",
    "pathlib.PurePath": "pathlib.Path",
    "frozenset": "set",
}
CONSTANTS = {"os.sep": "/", "os.path.sep": "/", "os.curdir": ".", "os.path.curdir": ".", "os.pardir": ".."}


def canonical(symbol: str) -> str:
    return _ALIASES.get(symbol, symbol)


class Library:
    def __init__(self, project: Project, budget: ScriptBudget) -> None:
        self._project = project
        self._budget = budget
        self._line = 1
        self.folders = Folders(project, budget)
        self.searches: list[PackageSearch] = []
        # These take plain data only.
        self._strict: dict[str, Callable[..., Any]] = {
            "setuptools.find_packages": lambda *given, **named: self._find(False, *given, **named),
            "setuptools.find_namespace_packages": lambda *given, **named: self._find(True, *given, **named),
            "str": lambda value="": str(value),
            "int": lambda value: int(str(value)[:100]),
            "any": any,
            "all": all,
            "range": self._range,
            "enumerate": lambda values, start=0: list(enumerate(self.items(values), start)),
            "zip": lambda *columns: list(zip(*map(self.items, columns), strict=False)),
            "compile": lambda source, *_: source,
        }
        self._strict.update(self.folders.functions)
        # These can do with values that are known in part.
        self._lenient: dict[str, Callable[..., Any]] = {
            "list": lambda values=(): self.items(values),
            "tuple": lambda values=(): tuple(complete(self.items(values))),
            "set": lambda values=(): {key_of(item, budget) for item in self.items(values)},
            "dict": self._dict,
            "sorted": self._sorted,
            "reversed": lambda values: self.items(values)[::-1],
            "len": lambda values: len(complete(self.items(values))),
            "bool": truth,
            "itertools.chain": lambda *parts: [item for part in parts for item in self.items(part)],
            EXTENSION: lambda name, *_, **__: ExtensionModule(known(name) + ""),
            "Cython.Build.cythonize": self._cythonize,
            "catkin_pkg.python_setup.generate_distutils_setup": self._catkin_arguments,
            # Its commands only write the version into a file that is shipped anyway.
            "versioneer.get_cmdclass": lambda commands=None: commands or {},
        }

    def __contains__(self, symbol: str) -> bool:
        return symbol in self._strict or symbol in self._lenient

    def call(self, symbol: str, arguments: list[Any], keywords: dict[str, Any], node: ast.Call) -> Any:
        if symbol in self._lenient:
            return self._lenient[symbol](*arguments, **keywords)
        self._line = node.lineno
        self._budget.weigh(arguments, keywords)
        return self._strict[symbol](*arguments, **keywords)

    def items(self, value: Any) -> list[Any]:
        return items_of(self.folders.lines(value) if isinstance(value, OpenFile) else value, self._budget)

    def _find(self, namespaces: bool, where: Any = ".", exclude: Any = (), include: Any = ("*",)) -> list[str]:
        # A lone string is taken letter by letter, as setuptools takes it.
        patterns = [tuple(pattern + "" for pattern in self.items(given or ())) for given in (include, exclude)]
        folder = self.folders.locate(str(where))
        self._budget.spend(len(self._project.tree.walk(folder)) * (1 + sum(map(len, patterns))) // 1000)
        place = LinePlace(self._project.path("setup.py"), self._line)
        search = PackageSearch(folder, namespaces, patterns[0], patterns[1], place)
        self.searches.append(search)
        packages = search.packages(self._project.tree)
        self._budget.spend(len(packages))
        return packages

    def _range(self, *bounds: int) -> list[int]:
        numbers = range(*bounds)
        self._budget.allow_items(len(numbers))
        return list(numbers)

    def _dict(self, /, *sources: Any, **keywords: Any) -> dict[Any, Any]:
        made: dict[Any, Any] = {}
        change(made, "update", list(sources), keywords, None, self._budget)
        return made

    def _sorted(self, values: Any, reverse: bool = False) -> list[Any]:
        items = self.items(values)
        if any(isinstance(item, UnknownValue) for item in items):
            return items
        self._budget.weigh(items)
        return sorted(items, reverse=truth(reverse))

    def _catkin_arguments(self, /, *given: Any, **named: Any) -> dict[str, Any]:
        from nslint.backends.setuptools.script.catkin import setup_arguments  # it loads an XML parser

        return setup_arguments(self._project.tree, self.folders, *given, **named)

    def _cythonize(self, module_list: Any, **_: Any) -> list[Any]:
        modules = [module_list] if isinstance(module_list, ExtensionModule) else self.items(module_list)
        if not all(isinstance(module, ExtensionModule) and "*" not in module.name for module in complete(modules)):
            raise Unknowable
        return modules
