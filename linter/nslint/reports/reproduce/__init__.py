"""Shell commands that show a claim to be true, when pasted into a fresh environment at the repository's root."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from nslint.imports.explain import explain_imports
from nslint.model.distribution import Distribution
from nslint.model.environments import Environment
from nslint.model.explanations import Explanation
from nslint.model.findings import Claim, Finding
from nslint.model.names import normalise
from nslint.reports.context import Context
from nslint.reports.reproduce.dependencies import outside_requirements
from nslint.reports.reproduce.installs import install_commands
from nslint.reports.reproduce.probe import probe
from nslint.reports.reproduce.shell import quote, quote_code, quote_path

_INTERPRETERS = ("bin/python", "Scripts/python.exe", "python.exe")


class Reproduction(NamedTuple):
    claim: Claim
    members: tuple[Distribution, ...]  # those of its plan
    explanation: Explanation  # what nslint expects the import to do
    commands: tuple[str, ...]


class Reproducer:
    """Each reproduction costs as much as its own plan, however large the repository is."""

    def __init__(self, context: Context) -> None:
        self._repository = context.repository
        self._root = context.root

    def of(self, finding: Finding) -> Reproduction | None:
        """For the most convincing claim: a plain failure, under an install that people really make."""
        claims = finding.hidden or finding.skipped
        if not claims:
            return None
        return self.of_claim(min(claims, key=lambda c: (not c.uniform, c.imports_instead, c.assumes_dependencies)))

    def of_claim(self, claim: Claim) -> Reproduction:
        environment = self._repository.only_environment or Environment("witness", claim.install)
        planned = [(mode, self._by_path[folder]) for mode, folder in environment.plan]
        members = tuple(member for _, member in planned)
        tree = self._repository.tree
        explanation = explain_imports(self._repository._replace(distributions=members), environment, [claim.module])

        interpreter = self._interpreter(environment)
        pip = f"pip --python {interpreter} install" if interpreter else "pip install"
        missing = [(mode, member) for mode, member in planned if mode != "path" and member.backend != "installed"]
        commands = list(install_commands(pip, missing, claim.module, tree))
        if requirements := outside_requirements(explanation.modules[0], members, self._names, self._repository):
            # Last, so that pip finds the siblings installed if one of these requires them.
            commands.append(" ".join((pip, *map(quote, requirements))))
        # -I keeps the working directory off sys.path.
        commands.append(f"{interpreter or 'python'} -I -c {quote_code(probe(claim, explanation, planned, tree))}")
        return Reproduction(claim, members, explanation, tuple(commands))

    @cached_property
    def _by_path(self) -> dict[str, Distribution]:
        return {member.path: member for member in self._repository.distributions}

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(normalise(member.name) for member in self._repository.kept)

    def _interpreter(self, environment: Environment) -> str | None:
        """An installed environment's own, which is named by its folder."""
        if not any(self._by_path[folder].backend == "installed" for _, folder in environment.plan):
            return None
        candidates = (f"{environment.name}/{name}" for name in _INTERPRETERS)
        return next((quote_path(path) for path in candidates if (self._root / path).exists()), None)
