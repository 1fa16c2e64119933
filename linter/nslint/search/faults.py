"""Turn the culprits of a finished search into the frozen faults that the rules get."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nslint.importsystem.interpreter import Interpreter
from nslint.importsystem.sources import Sources
from nslint.model.environments import Environment
from nslint.model.faults import Fault
from nslint.model.installs import Step
from nslint.model.settings import PythonVersion
from nslint.search.blame import Mechanism, imports_own_code
from nslint.search.classify_fault import kind_of
from nslint.search.culprits import Culprit
from nslint.search.graph import Graph
from nslint.search.levels import Levels

# No other distribution's place on `sys.path` makes up for these.
_NEVER_MASKED: frozenset[Mechanism] = frozenset({"editable", "stdlib", "overwrites", "displaced"})


def faults_of(
    culprits: Iterable[Culprit], graph: Graph, sources: Sources, levels: Levels, python: PythonVersion
) -> list[Fault]:
    """Return the fault of each culprit, sorted by path and level."""
    ordered = sorted(culprits, key=lambda culprit: (culprit.path, culprit.level))
    masks = _masking_distributions(ordered, graph, sources, python)
    return [
        Fault(
            kind=kind_of(culprit, levels, sources),
            path=culprit.path,
            distribution=culprit.distribution,
            level=culprit.level,
            hidden=tuple(claim for _, claim in sorted(culprit.hidden.items())),
            skipped=tuple(claim for _, claim in sorted(culprit.skipped.items())),
            hidden_count=max(culprit.hidden_count, len(culprit.hidden)),
            is_error=culprit.is_error,
            environments=tuple(culprit.environments),
            rival=_rival_of(culprit),
            shuts_portions_out="shadows" in culprit.causes,
            masked_by=masks.get(culprit),
        )
        for culprit in ordered
    ]


def _rival_of(culprit: Culprit) -> str:
    if preempted := culprit.causes.get("preempted"):
        return preempted.owner or preempted.bare_folder
    return next((cause.file for cause in culprit.causes.values() if cause.file != culprit.path), "")


def _masking_distributions(
    culprits: Sequence[Culprit], graph: Graph, sources: Sources, python: PythonVersion
) -> dict[Culprit, str]:
    """Map each culprit that does no harm when everything is installed to the distribution whose file wins then.

    Installing everything is a maintainer's first test of a finding, so the report says why that happens to work.
    """
    maskable = [culprit for culprit in culprits if _NEVER_MASKED.isdisjoint(culprit.causes)]
    if not maskable:
        return {}
    one_of_each_name = [members[0] for members in graph.by_name.values()]
    plan = tuple(
        Step("editable", graph.folders[member]) for member in one_of_each_name if "editable" in graph.modes[member]
    )
    interpreter = Interpreter.of(sources, python, Environment("everything", plan), graph.by_folder)
    masks = {}
    for culprit in maskable:
        winner = interpreter.import_module(culprit.level).entry
        all_import = all(imports_own_code(interpreter, claim.module, claim.source) for claim in culprit.claims)
        if winner and winner.origin and all_import:
            masks[culprit] = winner.owners[0]
    return masks
