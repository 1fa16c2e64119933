"""One line of Python that fails while a claim holds."""

from __future__ import annotations

import keyword
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from nslint.files.tree import Tree
from nslint.importsystem.sources import Sources
from nslint.model.explanations import Explanation, ImportStep
from nslint.model.findings import Claim
from nslint.model.installs import Install, NamespaceLine
from nslint.model.viewpoint import Viewpoint
from nslint.reports.reproduce.installs import Planned, content, is_archive, unpacked
from nslint.reports.reproduce.shell import literal


class _Test(NamedTuple):
    expression: str  # true only if `m` is the claim's own file
    library: str = ""  # the module that the expression needs


def import_statement(module: str, alias: str = "") -> str:
    if module.isascii() and all(part.isidentifier() and not keyword.iskeyword(part) for part in module.split(".")):
        return f"import {module} as {alias}" if alias else f"import {module}"
    return f"{alias} = __import__({literal(module)}, fromlist='*')" if alias else f"__import__({literal(module)})"


class Probe:
    def __init__(self, tree: Tree, viewpoint: Viewpoint, planned: Planned) -> None:
        self._tree = tree
        self._viewpoint = viewpoint
        self._planned = planned

    def code(self, claim: Claim, explanation: Explanation, not_run: Sequence[ImportStep]) -> str:
        last = explanation.modules[0].steps[-1]
        setup = self._path_setup(explanation) + self._empty_packages(not_run)
        if last.result in ("missing", "raises") or last.name != claim.module:
            return setup + import_statement(claim.module)
        test = self._own_file_test(claim, last)
        library = f"import {test.library}; " if test.library else ""
        return f"{setup}{library}{import_statement(claim.module, 'm')}; assert {test.expression}, m"

    def _path_setup(self, explanation: Explanation) -> str:
        folders = [
            self._viewpoint.path(entry.place) for entry in explanation.sys_path if entry.added_by == "PYTHONPATH"
        ]
        if folders:
            return f"import sys; sys.path[:0] = {literal(folders)}; "  # as -I ignores the variable
        installs = (member.install(mode) or Install() for mode, member in self._planned)
        if any(isinstance(line, NamespaceLine) for install in installs for line in install.lines):
            # A normal start adds an entry after `site` has run, and that makes these packages search `sys.path` anew.
            return "import os, sys; sys.path.insert(0, os.devnull); "
        return ""

    def _empty_packages(self, steps: Sequence[ImportStep]) -> str:
        """Code that gives each of these packages its `__path__`, without running its `__init__.py`."""
        libraries, code = {"sys"}, ""
        for step in steps:
            name = literal(step.name)
            extends = step.result == "package" and Sources(self._tree, ()).effect(step.origin or "") != "plain"
            if extends and step.looks[0].outcome == "wins" and not step.looks[0].finder:
                libraries.add("pkgutil")
                code += f"m = sys.modules[{name}] = type(sys)({name}); m.__path__ = pkgutil.extend_path([], {name}); "
                continue
            libraries.update(["importlib.util as u", *(["pkgutil"] if extends else [])])
            code += f"m = sys.modules[{name}] = u.module_from_spec(u.find_spec({name})); "
            code += f"m.__path__ = pkgutil.extend_path(m.__path__, {name}); " if extends else ""
        return f"import {', '.join(sorted(libraries))}; {code}" if code else ""

    def _own_file_test(self, claim: Claim, step: ImportStep) -> _Test:
        """Return the test that tells the claim's own file from whatever imports in its place."""
        if step.result == "namespace":
            # Running a file leaves this name. `__file__` proves nothing: `-nspkg.pth` sets it without running the file.
            return _Test("'__builtins__' in vars(m)")
        mode, victim = next((mode, member) for mode, member in self._planned if member.path == claim.distribution)
        copies = (victim.install(mode) or Install()).files
        copy = next((file for file, source in copies.items() if source == claim.source), None)
        source = literal(self._viewpoint.path(unpacked(victim, claim.source) if is_archive(victim) else claim.source))
        if copy is None or victim.is_installed:
            return _Test(f"os.path.realpath(m.__spec__.origin) == os.path.realpath({source})", "os")
        if not (step.origin and self._is_written_to(copy, step.origin)):
            return _Test(f"pathlib.Path(m.__spec__.origin).match({literal('site-packages/' + copy)})", "pathlib")
        # Another wheel wrote to the same place, so only the contents tell them apart.
        if not is_archive(victim):
            return _Test(f"filecmp.cmp(m.__file__, {source}, False)", "filecmp")
        checksum = zlib.crc32(content(self._tree, claim.source) or b"")
        return _Test(f"zlib.crc32(open(m.__file__, 'rb').read()) == {checksum}", "zlib")

    def _is_written_to(self, installed_path: str, source: str) -> bool:
        """Whether one of the installs copies this source file to this path in site-packages."""
        installs = (member.install(mode) for mode, member in self._planned)
        return any(install.files.get(installed_path) == source for install in installs if install)
