"""What an installed environment lacks. All that there is to import is in sight there, whoever requires it."""

from __future__ import annotations

from functools import cached_property

from nslint.evidence import Evidence
from nslint.importsystem.interpreter import Interpreter
from nslint.importsystem.sources import Sources
from nslint.model.names import lineage
from nslint_rules.common.imports.bindings import may_provide_module


class InstalledModules:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._scan = evidence.import_scan

    def first_missing(self, name: str) -> str | None:
        """The outermost part of a name that the environment's Python cannot find. None if it may find them all."""
        last = self._interpreter.trace(name)[-1]
        return last.name if last.result == "missing" and not self._is_made_at_run_time(last.name) else None

    def may_be_unseen(self, missing: str) -> bool:
        """Whether start-up code that was not understood may supply a name, as that of setuptools does `distutils`."""
        if missing == "distutils" and self._scan.shipped.holders("_distutils_hack"):
            return True
        return any(each.doubts and "editable" in each.installs for each in self._scan.distributions.values())

    def _is_made_at_run_time(self, missing: str) -> bool:
        origins = (self._interpreter.import_module(step).origin for step in lineage(missing)[:-1])
        sources = (self._evidence.read(origin) for origin in origins if origin)
        return any(source is None or may_provide_module(source, missing) for source in sources)

    @cached_property
    def _interpreter(self) -> Interpreter:
        repository = self._evidence.repository
        assert repository.only_environment is not None
        by_path = {each.path: each for each in repository.distributions}
        sources = Sources(repository.tree, repository.distributions)
        return Interpreter.of(sources, repository.python, repository.only_environment, by_path)
