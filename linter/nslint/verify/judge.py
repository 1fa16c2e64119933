"""Compare what really happened with what was predicted."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from nslint.model.distribution import Distribution
from nslint.model.installs import Step
from nslint.model.names import is_at_or_below, module_name, module_stem
from nslint.model.paths import basename, parent
from nslint.model.wording import listed
from nslint.repository import Repository
from nslint.verify.builds import Builds
from nslint.verify.processes import StepFailed
from nslint.verify.questions import TrialQuestion
from nslint.verify.results import Outcome, Trial, WheelResult
from nslint.verify.sandbox import ProbedLocation, Setup


class Judge:
    def __init__(self, root: Path, repository: Repository, builds: Builds) -> None:
        self._root = root
        self._by_path = {distribution.path: distribution for distribution in repository.distributions}
        self._builds = builds

    def wheel(self, distribution: Distribution) -> WheelResult:
        try:
            real = {path for path in self._real_files(distribution.path) if path.endswith(".py")}
        except StepFailed as failure:
            return WheelResult(distribution.path, "not-built", reason=str(failure))
        predicted = {path for path in distribution.files if path.endswith(".py")}
        if real == predicted:
            return WheelResult(distribution.path, "exact")
        differences = tuple(sorted(predicted - real)), tuple(sorted(real - predicted))
        return WheelResult(distribution.path, "undetermined" if distribution.doubts else "differs", *differences)

    def answer(self, question: TrialQuestion, located: Mapping[Setup, Mapping[str, ProbedLocation]]) -> Trial:
        """`located` tells, for each environment that was made, where its Python has found the modules."""
        try:
            outcome = self._lost(question, located[question.setup]) if question.setup else self._contents(question)
        except StepFailed as problem:
            outcome = Outcome("not-tried", str(problem))
        return Trial(question.module, question.distribution, question.install, outcome.verdict, outcome.observed)

    def _real_files(self, folder: str) -> Mapping[str, int]:
        return self._builds.wheels[Step("wheel", folder)].checksums

    def _contents(self, question: TrialQuestion) -> Outcome:
        wheel = self.wheel(self._by_path[question.distribution])
        if wheel.verdict == "not-built":
            return Outcome("not-tried", wheel.reason)
        for verb, paths in (("lacks", wheel.missing), ("holds", wheel.unexpected)):
            wrong = [
                path
                for path in paths
                if not question.module or is_at_or_below(module_name(path) or "", question.module)
            ]
            if wrong:
                return Outcome("refuted", f"the real wheel {verb} {listed(wrong, 3)}")
        return Outcome("confirmed", "the real wheel is as the finding says")

    def _lost(self, question: TrialQuestion, locations: Mapping[str, ProbedLocation]) -> Outcome:
        for name in question.sources:
            if self._is_own(locations[name], question.sources[name], question.distribution):
                return Outcome("refuted", f"{name} imports from its own file")
        for name in question.sources:
            if locations[name].kind == "undecided":
                return Outcome("not-tried", locations[name].detail)
        if not self._may_ship(question):
            return Outcome("refuted", f"the real wheel of {question.distribution} does not hold it")
        location = locations[question.module]
        if location.kind == "fails" and location.missing != question.missing:
            return Outcome("not-tried", f"it fails elsewhere: {location.detail}")
        if location.kind != "fails" and question.missing:
            return Outcome("refuted", f"it was said not to import, but {_described(location)}")
        return Outcome("confirmed", _described(location))

    def _may_ship(self, question: TrialQuestion) -> bool:
        try:
            real = self._real_files(question.distribution)
        except StepFailed:
            return True
        return any(module_name(path) in question.sources for path in real)

    def _is_own(self, location: ProbedLocation, source: str, folder: str) -> bool:
        if location.kind == "installed":
            # Another wheel may have overwritten it. With the same bytes, nothing is lost.
            is_named = self._by_path[folder].files.get(location.detail) == source or not source.endswith(".py")
            return is_named and self._real_files(folder).get(location.detail) == location.checksum
        return location.kind == "source" and self._module_at(location.detail) == self._module_at(source)

    def _module_at(self, path: str) -> Path:
        """Return a value that is equal for one module file, through links and whatever an extension's suffix."""
        if (self._root / path).exists():
            path = (self._root / path).resolve().as_posix()
        return self._root / parent(path) / (module_stem(basename(path)) or basename(path))


def _described(location: ProbedLocation) -> str:
    if location.kind == "fails":
        return location.detail
    if location.kind == "namespace":
        return "it imports as a namespace package, which runs no file"
    return f"it imports from {'site-packages/' if location.kind == 'installed' else ''}{location.detail}"
