"""What is worth telling of an explanation: of hundreds of places, those that won and those that hold the module."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from nslint.model.distribution import Distribution
from nslint.model.explanations import Explanation, ImportStep, Look, ModuleTrace, PathEntry
from nslint.model.names import is_at_or_below, module_name, parent_name
from nslint.model.paths import is_within
from nslint.model.wording import counted, listed

_FOUND = {"package": "has __init__.py", "module": "a single file", "portion": "no __init__.py"}
RESULTS = {
    "package": "a regular package",
    "namespace": "a namespace package",
    "module": "a module",
    "stdlib": "the standard library's",
    "missing": "not found",
    "raises": "raises an error",
}
_ROOM = 6  # a list no longer than this is shown whole
_FOLLOWED = 2  # of the distributions that ship a module; a shared level has hundreds


def imports(trace: ModuleTrace) -> bool:
    last = trace.steps[-1]
    return last.name == trace.module and last.result not in ("missing", "raises")


def found(look: Look) -> str:
    return _FOUND[look.found] + (f", through {look.finder}" if look.finder else "")


def searched(step: ImportStep) -> str:
    above = parent_name(step.name)
    return f"searched {counted(len(step.searched), 'place')} on {f'{above}.__path__' if above else 'sys.path'}"


class Story:
    def __init__(self, explanation: Explanation, distributions: Sequence[Distribution], verbose: bool) -> None:
        self.explanation = explanation
        self._verbose = verbose
        self._planned = {folder for _, folder in explanation.plan}
        self._sources = {trace.module: _sources(trace.module, distributions) for trace in explanation.modules}
        self._looks = [look for trace in explanation.modules for step in trace.steps for look in step.looks]
        self._involved = {look.distribution for look in self._looks if look.outcome == "wins"}
        for module in self._sources:
            self._involved.update(self._installed(module)[:_FOLLOWED])

    def finders(self) -> list[str]:
        finders = self.explanation.meta_path
        used = {look.finder for look in self._looks if look.distribution in self._involved}
        used |= {"BuiltinImporter", "FrozenImporter", "PathFinder"}
        return [finder for finder in finders if self._fits(finders) or finder in used]

    def sys_path(self) -> Iterator[tuple[int, PathEntry | None]]:
        """Entries with their positions, counted from 1. A run that is left out is its length and None."""
        entries = self.explanation.sys_path

        def matters(item: tuple[int, PathEntry]) -> bool:
            return self._fits(entries) or item[1].distribution is None or item[1].distribution in self._involved

        for shown, items in groupby(enumerate(entries, 1), matters):
            run = list(items)
            yield from run if shown or len(run) == 1 else [(len(run), None)]

    def looks(self, step: ImportStep) -> tuple[list[Look], str]:
        """The places to show, and a phrase for the others."""
        if self._fits(step.looks):
            return list(step.looks), ""
        shown = [look for look in step.looks if look.distribution in self._involved] or [step.looks[0]]
        rest = Counter(look.outcome for look in step.looks) - Counter(look.outcome for look in shown)
        verbs = {"joins": "joined", "hidden": "hidden"}
        return shown, listed([f"{count:,} more {verbs[outcome]}" for outcome, count in rest.items()])

    def holds(self, look: Look, trace: ModuleTrace) -> bool:
        """Whether what was asked for is in this place."""
        sources = self._sources[trace.module]
        if look.distribution in sources:
            return True
        return any(is_within(source, look.place) for source in sources.values()) and len(sources) <= _FOLLOWED

    def conclusion(self, trace: ModuleTrace) -> str:
        name, last = trace.module, trace.steps[-1]
        if trace.origin:
            return f"{name} imports from {trace.origin}."
        if imports(trace):
            return f"{name} imports, and is {RESULTS[last.result]}."
        if last.result == "stdlib":
            return f"{name} can only come from the standard library, which takes the name {last.name}."
        return f"{name} does not import. {self._cause(trace)}".rstrip()

    def _cause(self, trace: ModuleTrace) -> str:
        sources = self._sources[trace.module]
        if trace.steps[-1].result == "raises":
            return ""
        for step in trace.steps:
            if any(look.outcome == "hidden" and self.holds(look, trace) for look in step.looks):
                return f"It is installed, but {step.origin or step.name} hides it."
        if installed := self._installed(trace.module):
            return f"{installed[0]} is installed and has it, but in no place that Python searches."
        if sources:
            return f"It is shipped by {listed(list(sources), 2)}, which this plan does not install."
        return "No distribution ships it."

    def _installed(self, module: str) -> list[str]:
        return [folder for folder in self._sources[module] if folder in self._planned]

    def _fits(self, items: Sequence[object]) -> bool:
        return self._verbose or len(items) <= _ROOM


def _sources(module: str, distributions: Sequence[Distribution]) -> dict[str, str]:
    """For each distribution that ships something at or below a name, one such source file."""
    stem = module.replace(".", "/")
    return {
        each.path: source
        for each in distributions
        for file, source in each.files.items()
        if file.startswith(stem) and is_at_or_below(module_name(file) or "", module)
    }
