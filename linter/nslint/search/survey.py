"""Find every fault of a repository: under any plan, and under the plans that it declares."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from nslint.imports.interpreter import Interpreter
from nslint.imports.sources import Sources
from nslint.model.environments import Environment
from nslint.model.faults import Fault
from nslint.model.findings import Witness
from nslint.model.installs import Step
from nslint.model.limits import MAX_ENVIRONMENT_STEPS
from nslint.model.names import top_name
from nslint.model.settings import Settings
from nslint.model.wording import counted
from nslint.repository import Repository
from nslint.search.blame import cause_of_loss, imports_own_code
from nslint.search.culprits import Culprit, Culprits, OwnedModule
from nslint.search.graph import Graph, highest, lowest, mask_of
from nslint.search.kinds import kind_of
from nslint.search.levels import Levels
from nslint.search.memory import Memory
from nslint.search.scopes import Scope, Scopes, Victim
from nslint.search.trials import Trials
from nslint.search.witnesses import Hunt, Loss

# Up to this many pairs of suspect and victim at a level, every culprit lists all of its victims.
_PAIRS_TRIED_SINGLY = 400
_EXPOSED_BY_MANY = {"test", "tests"}
_UNMASKABLE = {"editable", "stdlib", "overwrites", "displaced"}


class Survey:
    def __init__(
        self, repository: Repository, settings: Settings, memory: Memory, within: Collection[str] | None
    ) -> None:
        """`within` narrows the survey to the modules at or below some import names."""
        self._python = repository.python
        self._settings = settings
        self.memory = memory
        self.graph = Graph(repository)
        self.sources = Sources(repository.tree, self.graph.members, memory.readings)
        self.scopes = Scopes(self.graph, self.sources, memory, within)
        self.levels = Levels(self.graph, self.sources, self.scopes)
        self.by_path = {member.path: member for member in self.graph.members}
        self._faults = Culprits(self.graph, self.sources, self.levels)
        self._trials = Trials(self.graph, self.sources, repository.python, memory)
        self._untried_environments = 0
        self._masks: dict[Culprit, str] = {}
        self._twins: dict[str, dict[str, int]] = {}  # by name and file, who has the same code there
        self._lost: dict[str, list[Victim]] = {}  # by distribution, those that some plan loses

    def faults(self) -> list[Fault]:
        return [self._as_fault(culprit) for culprit in sorted(self._faults, key=lambda each: (each.path, each.level))]

    def untried(self) -> list[str]:
        if not self._untried_environments:
            return []
        untried = counted(self._untried_environments, "declared environment")
        return [f"Not tried, as there are so many: {untried}. `--env NAME` checks one."]

    def _as_fault(self, culprit: Culprit) -> Fault:
        preempted = culprit.causes.get("preempted")
        rival = next((cause.file for cause in culprit.causes.values() if cause.file != culprit.path), "")
        return Fault(
            kind=kind_of(culprit, self.levels, self.sources),
            path=culprit.path,
            distribution=culprit.distribution,
            level=culprit.level,
            hidden=tuple(claim for _, claim in sorted(culprit.hidden.items())),
            skipped=tuple(claim for _, claim in sorted(culprit.skipped.items())),
            hidden_count=max(culprit.hidden_count, len(culprit.hidden)),
            is_error=culprit.is_error,
            environments=tuple(culprit.environments),
            rival=(preempted.owner or preempted.bare_folder) if preempted else rival,
            shuts_portions_out="shadows" in culprit.causes,
            masked_by=self._masks.get(culprit),
        )

    def try_declared_environments(self, environments: Mapping[str, Environment], configured: Collection[str]) -> None:
        steps = 0
        for name in environments:
            if steps > MAX_ENVIRONMENT_STEPS and name not in configured:
                self._untried_environments += 1
                continue
            # The search has covered every plan. Only the configuration can add a folder or a mode that it has not.
            self.try_environment(environments[name], every_module=name in configured)
            steps += len(environments[name].plan)

    def search_all_plans(self) -> None:
        below: dict[Scope, list[tuple[Victim, Hunt]]] = {}
        for victim in self.scopes.victims:
            twins = self._twins_of(victim)
            is_application = top_name(victim.name) in self._settings.application_names
            allowed = self.graph.tied_to(victim.member) if is_application else -1
            hunt = Hunt(self.graph, self._trials, victim, twins, allowed)
            if loss := hunt.best():
                if not self._faults.add(loss):
                    continue
                for scope in victim.scope.lineage():
                    below.setdefault(scope, []).append((victim, hunt))
            elif is_application and (loss := Hunt(self.graph, self._trials, victim, twins).best()):
                self._faults.add(loss, is_accidental=True)
            if loss:
                self._lost.setdefault(victim.distribution, []).append(victim)
        for scope, hunts in below.items():
            # Hundreds of flat projects expose a `tests`. Where one wheel ships its own, one culprit makes the point.
            if scope.contested and top_name(scope.name) not in _EXPOSED_BY_MANY:
                self._find_other_culprits(scope, hunts)
        self._note_masked()

    def try_environment(self, environment: Environment, *, every_module: bool) -> None:
        """Import under one exact plan: every module, or only those that the search has seen lost."""
        plan = tuple(step for step in environment.plan if step.distribution in self.by_path)
        candidates = self._victims_by_distribution if every_module else self._lost
        victims = [victim for _, folder in plan for victim in candidates.get(folder, ())]
        if victims:
            python = Interpreter.of(self.sources, self._python, environment._replace(plan=plan), self.by_path)
            witness = Witness(plan, python_path=environment.python_path)
            for victim in victims:
                if cause := cause_of_loss(python, victim):
                    self._faults.add(Loss(victim, cause, witness, python), environment=environment.name)

    @cached_property
    def _victims_by_distribution(self) -> dict[str, list[Victim]]:
        victims: dict[str, list[Victim]] = {}
        for victim in self.scopes.victims:
            victims.setdefault(victim.distribution, []).append(victim)
        return victims

    def _twins_of(self, victim: Victim) -> int:
        scope = victim.scope
        if not scope.contested:
            return 0
        if scope.name not in self._twins:
            offered = {
                index: {origin for exposure in exposures if exposure for origin in exposure.origins}
                for index, exposures in scope.exposed.items()
            }
            shipped = {entry.origin for entry in scope.shipped.values() if entry.origin}
            identities = self.sources.identities(shipped.union(*offered.values()))
            holders: dict[Hashable, list[int]] = {}
            for index, files in offered.items():
                if len(codes := {identities[file] for file in files}) == 1:
                    holders.setdefault(codes.pop(), []).append(index)
            masks = {code: mask_of(indexes) for code, indexes in holders.items()}
            self._twins[scope.name] = {file: masks.get(code, 0) for file, code in identities.items()}
        return self._twins[scope.name][victim.source]

    def _find_other_culprits(self, scope: Scope, hunts: Sequence[tuple[Victim, Hunt]]) -> None:
        """A victim's best witness names one culprit. Fixing that one must not reveal another, so try each file."""
        suspects = [index for index in scope.exposed if self._is_suspect(scope, index)]
        classes = _VictimClasses(self.graph, scope, hunts, singly=len(suspects) * len(hunts) <= _PAIRS_TRIED_SINGLY)
        for suspect in suspects:
            samples = classes.samples(suspect)
            fault, count = None, 0
            for in_pairs in (False, True):
                for uniform in (True, False):
                    if in_pairs and fault and (fault.is_error or not uniform):
                        break
                    for sample in list(samples):
                        hunt, weight = sample
                        loss = hunt.blaming(suspect, scope.depth, uniform=uniform, in_pairs=in_pairs)
                        if loss and (found := self._faults.add(loss)) and found.path == loss.cause.file:
                            fault = found
                            count += weight * (OwnedModule(loss.victim.name, loss.victim.distribution) in found.hidden)
                            samples.remove(sample)
            if fault:
                fault.hidden_count = count

    def _is_suspect(self, scope: Scope, index: int) -> bool:
        files = [origin for exposure in scope.exposed[index] if exposure for origin in exposure.origins]
        return any(
            self.sources.effect(file) in ("plain", "raises") or self.sources.code(file).matters for file in files
        )

    def _note_masked(self) -> None:
        """A maintainer's first test is to install everything. Where that happens to work, say whom it is owed to."""
        faults = [f for f in self._faults if not f.causes.keys() & _UNMASKABLE]
        if not faults:
            return
        everyone = [indexes[0] for indexes in self.graph.by_name.values()]
        plan = tuple(Step("editable", self.graph.folders[i]) for i in everyone if "editable" in self.graph.modes[i])
        python = Interpreter.of(self.sources, self._python, Environment("everything", plan), self.by_path)
        for fault in faults:
            winner = python.import_module(fault.level).entry
            claims = fault.claims
            if winner and winner.origin and all(imports_own_code(python, c.module, c.source) for c in claims):
                self._masks[fault] = winner.owners[0]


class _VictimClasses:
    """A level's victims in classes that a suspect treats alike, so that n culprits and n victims cost n, not n * n."""

    def __init__(self, graph: Graph, scope: Scope, hunts: Iterable[tuple[Victim, Hunt]], *, singly: bool) -> None:
        self._graph = graph
        self._classes: dict[Hashable, dict[int, Hunt]] = {}
        ordinals: dict[Hashable, int] = {}
        for number, (victim, hunt) in enumerate(hunts):
            key: Hashable = number
            if not singly:
                brought = [
                    bool(graph.closure[victim.member] & mask & ~(1 << victim.member)) for mask in scope.groups.values()
                ]
                key = (victim.scope.profile(victim.member), *brought)
                # A class holds one victim of a distribution, so that it can be counted by its bits.
                ordinals[key, victim.member] = ordinals.get((key, victim.member), 0) + 1
                key = (key, ordinals[key, victim.member])
            self._classes.setdefault(key, {})[victim.member] = hunt
        self._masks = {key: mask_of(members) for key, members in self._classes.items()}

    def samples(self, suspect: int) -> list[tuple[Hunt, int]]:
        """From each class, one victim that sorts after the suspect and one before it, with how many each stands for."""
        samples = []
        for key, mask in self._masks.items():
            mask &= ~self._graph.excludes[suspect] & ~(1 << suspect)
            after, before = mask >> suspect << suspect, mask & ((1 << suspect) - 1)
            for side, pick in ((after, lowest), (before, highest)):
                if side:
                    samples.append((self._classes[key][pick(side)], side.bit_count()))
        return samples
