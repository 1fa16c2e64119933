"""Modules that import though Python finds no file for them, because code that runs first provides them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nslint.diagnosis.shell import Shell
from nslint.imports.interpreter import Module
from nslint.model.names import top_name
from nslint.model.paths import join, parent

MAKES_SUBMODULES = re.compile(
    rb"modules\[(?!__name__\])[^\n]*\]\s*=[^=]|modules\.(?:setdefault|update)\(|meta_path\.(?:append|insert)"
    rb"|__path__\s*(?:\+?=(?![^\n]*extend_path)|\.(?:append|insert|extend))"
)
_ADDS_PLACES = re.compile(
    rb"(?:sys\.path|meta_path)(?:\.(?:append|insert|extend)\(|(?:\[[^\]\n]*\])?\s*\+?=[^=])|addsitedir\("
    rb"|sys\.modules\[(?!__name__\])[^\n]*\]\s*=[^=]"
)
_QUOTED_NAME = re.compile(rb"""["'/.](\w+)(?=["'])""")


class UnseenModules:
    """`importer` is the module whose statement asks, and `loaded` names all that have run."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def is_provided(self, name: str, importer: Module | None, loaded: Iterable[str]) -> bool:
        """Whether there is good reason to think so, as for `six.moves`."""
        file = importer.origin if importer else None
        if file and self._shell.standard_library.holds(file) and name.startswith("_"):
            return True  # built into the interpreter
        if name == "distutils" and self._has_distutils_shim():
            return True
        providers = list(self._providers(name, importer, loaded))
        # A released package has been seen to import its own modules.
        is_own = importer and file and self._shell.is_installed(file) and top_name(importer.name) == top_name(name)
        return bool(providers and is_own) or any(self._names_it(provider, name) for provider in providers)

    def possible_provider(self, name: str, importer: Module | None, loaded: Iterable[str]) -> str | None:
        return next(self._providers(name, importer, loaded), None)

    def makes_submodules(self, module: Module) -> bool:
        return MAKES_SUBMODULES.search(self._source(module.origin)) is not None

    def _providers(self, name: str, importer: Module | None, loaded: Iterable[str]) -> Iterator[str]:
        """The files that have run and that tamper with imports. An installed package does so for its own sake only."""
        python = self._shell.python
        yield from (step.origin for step in python.trace(name) if step.origin and self.makes_submodules(step))
        own = top_name(importer.name) if importer and "." not in name else top_name(name)
        for module in map(python.import_module, loaded):
            is_related = top_name(module.name) == own
            if module.origin and (is_related or not self._shell.is_installed(module.origin)):
                pattern = MAKES_SUBMODULES if "." in name else _ADDS_PLACES
                if (is_related or "." not in name) and pattern.search(self._source(module.origin)):
                    yield module.origin

    def _names_it(self, provider: str, name: str) -> bool:
        """Whether a file spells a submodule's name, or that of a folder beside it that holds the module."""
        tree = self._shell.tree
        words = {word.decode() for word in _QUOTED_NAME.findall(self._source(provider))}
        if "." in name:
            return name.rpartition(".")[2] in words
        folders = [join(parent(provider), folder) for folder in words & tree.listdir(parent(provider)).folders]
        return any(tree.is_dir(f"{folder}/{name}") or tree.is_file(f"{folder}/{name}.py") for folder in folders)

    def _has_distutils_shim(self) -> bool:
        files = (file.path for files in self._shell.startup_files.values() for file in files)
        return any(path.endswith("/distutils-precedence.pth") for path in files)

    def _source(self, path: str | None) -> bytes:
        return (self._shell.sources.read(path) if path else None) or b""
