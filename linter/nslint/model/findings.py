"""What `check` reports."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from nslint.model.failures import Breakage, Failure
from nslint.model.installs import Mode, Plan, Step
from nslint.model.roles import Artifact

Severity = Literal["error", "warning"]


class Witness(NamedTuple):
    """A plan, kept small: written out, the witnesses of a long dependency chain would grow with its square."""

    steps: Plan  # the installs that decide the outcome, in order
    others: tuple[tuple[Mode, int], ...] = ()  # the rest of what those require: per mode, a bit for each of `folders`
    folders: tuple[str, ...] = ()
    python_path: tuple[str, ...] = ()  # what a declared environment puts ahead of the installs

    def plan(self) -> Plan:
        if not self.others:
            return self.steps
        rest = [
            Step(mode, self.folders[index])
            for mode, members in self.others
            for index, bit in enumerate(reversed(bin(members)))
            if bit == "1"
        ]
        # The last wheel wins a shared file, and the first PYTHONPATH entry a shared name: deciding steps go there.
        first = [step for step in self.steps if step.mode == "path"]
        last = [step for step in self.steps if step.mode != "path"]
        return tuple(sorted([*first, *rest, *last], key=lambda step: step.mode != "editable"))

    @property
    def uniform(self) -> bool:
        return len({step.mode for step in self.steps} | {mode for mode, _ in self.others}) == 1


class _PlanField:
    """A field that holds a Witness as it is, and writes its plan out whenever it is read."""

    def __get__(self, claim: "Claim | None", owner: type) -> Plan:
        if claim is None:
            raise AttributeError("install")  # this tells `dataclass` that the field has no default
        stored: Witness | Plan = vars(claim)["install"]
        return stored.plan() if isinstance(stored, Witness) else stored

    def __set__(self, claim: "Claim", value: Witness | Plan) -> None:
        vars(claim)["install"] = value


@dataclass(frozen=True, kw_only=True)
class Claim:
    """Under the plan `install`, `module` of `distribution` does not import from its own file, `source`."""

    module: str
    distribution: str
    source: str
    imports_instead: bool  # the import succeeds, but gives something else
    install: _PlanField = _PlanField()  # `(mode, distribution)` pairs, in the order of installation
    uniform: bool  # the plan installs everything in one mode
    assumes_dependencies: bool = False  # the plan may lack dependencies that only a build would reveal
    python_path: tuple[str, ...] = ()  # folders at the front of `sys.path`, in a declared environment

    def __hash__(self) -> int:
        return hash((self.module, self.distribution, self.source))  # without writing the plan out

    def relocated(self, move: Callable[[str], str]) -> "Claim":
        """Return a copy with every folder and file as `move` spells it."""
        return replace(
            self,
            distribution=move(self.distribution),
            source=move(self.source),
            install=tuple(Step(mode, move(folder)) for mode, folder in self.install),
            python_path=tuple(map(move, self.python_path)),
        )


class Instance(NamedTuple):
    """One of the things that a finding groups. The gate judges each alone, so it must not change when another goes."""

    path: str
    name: str  # the import name that is at fault there
    distribution: str  # the folder of the distribution that `path` belongs to
    line: int = 1


class Identity(NamedTuple):
    """What a finding is known by in a later report. It holds no line number, count or victim, since those change."""

    rule: str
    path: str
    name: str
    distribution: str


class SettingChange(NamedTuple):
    """A new value for one string of a TOML file."""

    keys: tuple[str | int, ...]
    old: str
    new: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    rule: str
    severity: Severity
    path: str  # the file to change
    line: int = 1
    message: str
    level: str = ""  # the import name that it is about, if any
    subject: str = ""  # what it is known by within its distribution, where `path` and `level` are shared or may change
    further_levels: tuple[str, ...] = ()  # where it is about several names, the others
    distribution: str = ""  # the folder of the distribution that `path` belongs to
    notes: tuple[str, ...] = ()  # why it happens, a sentence or two each
    remedy: str = ""
    fixable: bool = False  # `--fix` applies the remedy
    change: SettingChange | None = None  # the remedy as an edit of `path`, where the rule has tried it
    hidden: tuple[Claim, ...] = ()
    skipped: tuple[Claim, ...] = ()
    hidden_count: int = 0  # above `len(hidden)` where some victims stand under another culprit of the level
    environments: tuple[str, ...] = ()  # declared environments that suffer from it
    instances: tuple[Instance, ...] = ()  # where it groups several files, distributions or names: all of them
    failure: Failure | None = None  # what fails after which install, where no claim says so
    breaks: tuple[Breakage, ...] = ()  # all that fails through it, where `failure` is one example. The gate judges this
    concerns: Artifact | None = None  # what must be relied on for it to matter; None if it fails however the code runs
    common_cause: str = ""  # a rule's warnings with the same one are reported as one finding
    reproduce: tuple[str, ...] = ()  # shell commands that show it; filled in for `nslint.check`
    narrowed_from: Identity | None = None  # where the gate kept only some instances, the identity of the whole

    @property
    def identity(self) -> Identity:
        if self.narrowed_from:
            return self.narrowed_from
        if self.subject:
            return Identity(self.rule, self.distribution or self.path, self.subject, self.distribution)
        return Identity(self.rule, self.path, self.level, self.distribution)


class LeftOut(NamedTuple):
    """Findings that were made, but are not in the report."""

    findings: int
    reason: str  # completes "3 findings ..."


class Unjudged(NamedTuple):
    """An import of the repository's own code of which it cannot be told whether it works."""

    path: str  # the file that has the import, or the entry point
    module: str  # what it imports; for a name, with the name after a dot
    reason: str
    distribution: str  # the folder of the one that `path` belongs to


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    findings: tuple[Finding, ...]  # errors first, then by level, rule and path
    checked: int  # how many distributions took part
    notes: tuple[str, ...] = ()  # about the run as a whole: projects set aside, dynamic dependencies, stale entries
    unjudged: tuple[Unjudged, ...] = ()
    untried: tuple[str, ...] = ()  # what a limit kept from being checked; with any, the check is incomplete
    left_out: tuple[LeftOut, ...] = ()  # by ignores, a baseline, `--since` or `--only`

    def leaving_out(self, count: int, reason: str) -> "Report":
        """The report, with a record that it lacks `count` findings."""
        return replace(self, left_out=(*self.left_out, LeftOut(count, reason))) if count else self

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    @property
    def warnings(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "warning")
