"""What is worth telling of an explanation: of hundreds of places, those that won and those that hold the module."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from nslint.importsystem.locations import SITE_PACKAGES
from nslint.model.distribution import Distribution
from nslint.model.explanations import Explanation, ImportStep, Look, ModuleTrace, PathEntry
from nslint.model.names import is_at_or_below, module_name, parent_name
from nslint.model.paths import is_within
from nslint.model.viewpoint import AT_ROOT, Viewpoint
from nslint.model.wording import counted, listed
from nslint.repository import Repository

_FOUND = {"package": "has __init__.py", "module": "a single file", "portion": "no __init__.py"}
RESULTS = {
    "package": "a regular package",
    "namespace": "a namespace package",
    "module": "a module",
    "stdlib": "the standard library's",
    "missing": "not found",
    "raises": "raises an error",
}
_STAND_IN = ".__path_hook__"  # how setuptools ends the name of a place that stands for an editable install's folder
_ROOM = 8  # a list no longer than this is shown whole
_FOLLOWED = 2  # of the distributions that ship a module; a namespace may have hundreds


def imports(trace: ModuleTrace) -> bool:
    last = trace.steps[-1]
    return last.name == trace.module and last.result not in ("missing", "raises")


def found(look: Look) -> str:
    if look.place.endswith(_STAND_IN):
        return "no __init__.py: an editable install's stand-in for a folder"
    idle = " (not run)" if look.found == "package" and look.outcome != "wins" else ""
    return _FOUND[look.found] + idle + (f", through {look.finder}" if look.finder else "")


def searched(step: ImportStep) -> str:
    above = parent_name(step.name)
    return f"searched {counted(len(step.searched), 'place')} on {f'{above}.__path__' if above else 'sys.path'}"


class ExplanationSummary:
    def __init__(
        self, explanation: Explanation, repository: Repository, verbose: bool = False, viewpoint: Viewpoint = AT_ROOT
    ) -> None:
        self.explanation = explanation
        self.verbose = verbose
        self._shown = viewpoint.path
        self._tree = repository.tree
        self._modes = {folder: mode for mode, folder in explanation.plan}
        self._shippers = {
            trace.module: _shippers(trace.module, repository.distributions) for trace in explanation.modules
        }
        self._looks = [look for trace in explanation.modules for step in trace.steps for look in step.looks]
        self._involved = {look.distribution for look in self._looks if look.outcome == "wins"}
        for module in self._shippers:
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
        shown = [look for look in step.looks if look.distribution in self._involved or _in_site(look)]
        shown = shown or [step.looks[0]]
        rest = Counter(look.outcome for look in step.looks) - Counter(look.outcome for look in shown)
        verbs = {"joins": "joined", "hidden": "hidden"}
        return shown, listed([f"{count:,} more {verbs[outcome]}" for outcome, count in rest.items()])

    def place(self, look: Look) -> str:
        """Return a place as it is shown. One that is no path of the repository reads the same from any folder."""
        is_label = _in_site(look) or look.place.startswith("<") or look.place.endswith(_STAND_IN)
        return look.place if is_label else self._shown(look.place)

    def holds(self, look: Look, step: ImportStep, trace: ModuleTrace) -> bool:
        """Whether what was asked for is in a place that was found on the way to it."""
        if _in_site(look):
            return any(self._modes[folder] == "wheel" for folder in self._installed(trace.module))
        path = look.place + trace.module.removeprefix(step.name).replace(".", "/")
        return (
            look.distribution in self._shippers[trace.module]
            or self._tree.is_dir(path)
            or self._tree.is_file(f"{path}.py")
        )

    def conclusion(self, trace: ModuleTrace, known_cause: str | None = None) -> str:
        """Say whether a module imports, and if not, why. `known_cause` serves for a module that nothing hides."""
        name, last = trace.module, trace.steps[-1]
        if imports(trace):
            origin = trace.origin and self._shown(trace.origin)
            outcome = f"imports from {origin}" if origin else f"imports, and is {RESULTS[last.result]}"
            rivals = [self.place(look) for look in last.looks if look.outcome == "hidden"]
            return f"{name} {outcome}." + (f" That hides {listed(rivals, 1)}." if rivals else "")
        if last.result == "stdlib":
            return f"{name} can only come from the standard library, which takes the name {last.name}."
        return f"{name} does not import. {self._cause(trace, known_cause)}".rstrip()

    def _cause(self, trace: ModuleTrace, known_cause: str | None) -> str:
        if trace.steps[-1].result == "raises":
            return ""
        for step in trace.steps:
            for look in step.looks:
                if look.outcome == "hidden" and self.holds(look, step, trace):
                    if step.origin:
                        return f"It is installed, but {self._shown(step.origin)} hides it."
                    return f"It is installed, but Python never looks in {self.place(look)}."
        if known_cause:
            return known_cause
        if installed := self._installed(trace.module):
            return f"{self._shown(installed[0])} is installed and has it, but in no place that Python searches."
        if shippers := self._shippers[trace.module]:
            folders = [self._shown(folder) for folder in shippers]
            return f"It is shipped by {listed(folders, 2)}, which is not among these installs."
        return "No distribution ships it."

    def _installed(self, module: str) -> list[str]:
        return [folder for folder in self._shippers[module] if folder in self._modes]

    def _fits(self, items: Sequence[object]) -> bool:
        return self.verbose or len(items) <= _ROOM


def _in_site(look: Look) -> bool:
    """Whether a place is in site-packages, where all wheels merge, so that it belongs to no one distribution."""
    return is_within(look.place, SITE_PACKAGES)


def _shippers(module: str, distributions: Sequence[Distribution]) -> dict[str, None]:
    """The folders of those that ship something at or below a name, in order."""
    stem = module.replace(".", "/")
    return dict.fromkeys(
        member.path
        for member in distributions
        if any(file.startswith(stem) and is_at_or_below(module_name(file) or "", module) for file in member.files)
    )
