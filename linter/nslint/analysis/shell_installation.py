"""The install that `why` asks about: the Python that a shell would start, with its real standard library."""

from __future__ import annotations

from nslint.analysis.installation import FoundModule, SimulatedInstallation
from nslint.analysis.problems import Absence, Cause, Unknown
from nslint.importsystem.interpreter import Module
from nslint.installed.shell import Shell
from nslint.installed.shell_installs import ShellInstalls
from nslint.model.names import top_name
from nslint.pysource.conditions import Conditions
from nslint.pysource.module_code import CodeReader

_BUILT_IN_WITH_SUBMODULES = ("os.path", "pyexpat", "encodings")


class ShellInstallation(SimulatedInstallation):
    sees_standard_library = True

    def __init__(self, shell: Shell, installs: ShellInstalls) -> None:
        conditions = Conditions([shell.stack.release], shell.layout.is_windows)
        super().__init__(shell.python, CodeReader(shell.tree), conditions)
        self.has_lazy_imports = shell.stack.release >= (3, 15)
        self._shell = shell
        self._library = shell.standard_library
        self._installs = installs

    def find(self, name: str) -> Module:
        top = top_name(name)
        is_built_in = self._library.is_built_in(top)
        if not is_built_in and self.python.import_module(top).result != "stdlib":
            return self.python.import_module(name)
        is_there = name == top or name.startswith(_BUILT_IN_WITH_SUBMODULES)
        return Module(name, "stdlib" if is_there and not self._library.why_absent(top) else "missing")

    def absence(
        self, name: str, missing: str, importer: FoundModule | None, names: tuple[str, ...] = ()
    ) -> Absence | Unknown | None:
        top = top_name(missing)
        if self._library.why_absent(top) or self._library.is_built_in(top):
            return Absence(Cause.LEFT_OUT, name, missing)
        if self.python.import_module(top).result == "stdlib":
            reason = f"the standard library, whose folder was not found, may provide {name}"
            return None if importer else Unknown(reason)
        if importer and missing.startswith("_") and self._library.holds(importer.module.origin or ""):
            return None  # built into the interpreter
        if missing == "distutils" and self._has_distutils_shim():
            return None
        return Absence(Cause.LEFT_OUT if self._installs.listing(missing) else Cause.NOWHERE, name, missing)

    def has_metadata(self, distribution: str) -> bool:
        return self._installs.has_metadata(distribution)

    def serves(self, hook: FoundModule, importer: FoundModule | None) -> bool:
        """The user's own files may do so for any module."""
        return super().serves(hook, importer) or not self._shell.is_installed(hook.module.origin or "")

    def _has_distutils_shim(self) -> bool:
        files = (file.path for files in self._shell.startup_files.values() for file in files)
        return any(path.endswith("/distutils-precedence.pth") for path in files)
