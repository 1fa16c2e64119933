"""Modules that import though Python finds no file for them, because code that runs first provides them."""

from __future__ import annotations

import re
from collections.abc import Collection

from nslint.importsystem.interpreter import Module
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import Installs
from nslint.model.names import top_name
from nslint.model.paths import join, parent

# Each starts with a literal, which makes a search of a long file quick.
_MAKES_SUBMODULES = (
    re.compile(rb"modules(?:\[(?!__name__\])[^\n]*\]\s*=[^=]|\.(?:setdefault|update)\()"),
    re.compile(rb"meta_path\.(?:append|insert)"),
    re.compile(rb"__path__\s*(?:\+?=(?![^\n]*extend_path)|\.(?:append|insert|extend))"),
)
_ADDS_PLACES = (
    re.compile(rb"sys\.(?:meta_)?path(?:\.(?:append|insert|extend)\(|(?:\[[^\]\n]*\])?\s*\+?=[^=])"),
    re.compile(rb"addsitedir\("),
    re.compile(rb"sys\.modules\[['\"]\w+['\"]\]\s*=[^=]"),
)
_QUOTED_NAME = re.compile(rb"""["'/.](\w+)(?=["'])""")


def makes_submodules(source: bytes) -> bool:
    return any(pattern.search(source) for pattern in _MAKES_SUBMODULES)


class UnseenModules:
    """In each question, `importer` is the module whose statement asks, or None for the user's own statement."""

    def __init__(self, shell: Shell, installs: Installs, loaded: Collection[str]) -> None:
        self._shell = shell
        self._installs = installs
        self._loaded = loaded  # the modules that have run so far
        self._makes: dict[str, bool] = {}
        self._adds: dict[str, bool] = {}

    def is_provided(self, name: str, importer: Module | None) -> bool:
        """Whether there is good reason to think so, as for `six.moves`."""
        file = importer.origin if importer else None
        if file and self._shell.standard_library.holds(file) and name.startswith("_"):
            return True  # built into the interpreter
        if name == "distutils" and self._has_distutils_shim():
            return True
        providers = self.possible_providers(name, importer)
        # Released code has been seen to import what such a package makes.
        if providers and "." in name and file and self._shell.is_installed(file):
            return True
        return any(self._names_it(provider, name) for provider in providers)

    def possible_providers(self, name: str, importer: Module | None) -> list[str]:
        """The files that have run and that tamper with imports. An installed package does so for its own sake only."""
        shell, modules = self._shell, list(map(self._shell.python.import_module, self._loaded))
        if "." in name:
            parents = [step for step in shell.python.trace(name) if self.makes_submodules(step)]
            relatives = (each for each in modules if top_name(each.name) == top_name(name))
            found = parents or [each for each in relatives if self._makes_by_name(each, name)]
        else:
            own = top_name(importer.name) if importer else None
            candidates = (
                each for each in modules if top_name(each.name) == own or not shell.is_installed(each.origin or "")
            )
            found = list(filter(self._adds_places, candidates))
        is_meant_to_be_a_file = bool(found and self._installs.listing(name))
        return [] if is_meant_to_be_a_file else [each.origin for each in found if each.origin]

    def makes_submodules(self, module: Module) -> bool:
        """An extension module that is no package may do so too, and cannot be read."""
        path = module.origin
        if path is not None and path not in self._makes:
            is_compiled = module.result == "module" and not path.endswith(".py")
            self._makes[path] = is_compiled or makes_submodules(self._source(path))
        return path is not None and self._makes[path]

    def _makes_by_name(self, module: Module, name: str) -> bool:
        return module.origin is not None and self.makes_submodules(module) and self._names_it(module.origin, name)

    def _adds_places(self, module: Module) -> bool:
        path = module.origin
        if path is not None and path not in self._adds:
            self._adds[path] = any(pattern.search(self._source(path)) for pattern in _ADDS_PLACES)
        return path is not None and self._adds[path]

    def _names_it(self, provider: str, name: str) -> bool:
        """Whether a file spells a submodule's name, or that of a folder beside it that holds the module."""
        tree, source = self._shell.tree, self._source(provider)
        words = {word.decode() for word in _QUOTED_NAME.findall(source)}
        if "." in name:
            return name.rpartition(".")[2] in words
        folders = [join(parent(provider), folder) for folder in words & tree.listdir(parent(provider)).folders]
        return any(tree.is_dir(f"{folder}/{name}") or tree.is_file(f"{folder}/{name}.py") for folder in folders)

    def _has_distutils_shim(self) -> bool:
        files = (file.path for files in self._shell.startup_files.values() for file in files)
        return any(path.endswith("/distutils-precedence.pth") for path in files)

    def _source(self, path: str) -> bytes:
        return self._shell.sources.read(path) or b""
