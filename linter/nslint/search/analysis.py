"""Find every fault of a repository: under any plan, and under the plans that it declares."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from nslint.analysis.known_namespaces import declared_namespaces
from nslint.importsystem.interpreter import Interpreter
from nslint.importsystem.sources import Sources
from nslint.model import limits
from nslint.model.environments import Environment
from nslint.model.faults import Fault
from nslint.model.findings import Witness
from nslint.model.settings import Settings
from nslint.model.support import is_test_name
from nslint.model.wording import counted, listed
from nslint.repository import Repository
from nslint.search.blame import cause_of_loss
from nslint.search.budget import BudgetSpent, Progress, SearchBudget
from nslint.search.cache import SearchCache
from nslint.search.candidates import Candidates
from nslint.search.culprits import Culprit, Culprits
from nslint.search.faults import faults_of
from nslint.search.graph import Graph
from nslint.search.installed_together import Meetings
from nslint.search.levels import Levels
from nslint.search.names import NameNode, NameTree, Victim
from nslint.search.namespace_intent import Purposes
from nslint.search.rivals import Rivals
from nslint.search.simulations import Simulations
from nslint.search.trials import Loss, VictimTrials, Workbench
from nslint.search.twins import Twins
from nslint.search.witnesses import WitnessSearch


class Analysis:
    """One search of a repository. Call `search_all_plans` or try environments, then read `faults`."""

    def __init__(
        self,
        repository: Repository,
        settings: Settings,
        environments: Mapping[str, Environment] | None,
        cache: SearchCache,
        within: Collection[str] | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Set up the search. `within` narrows it to the modules at or below some import names."""
        self._python = repository.python
        self.cache = cache
        self.graph = Graph(repository)
        self.sources = Sources(repository.tree, self.graph.members, cache.readings)
        self.names = NameTree(self.graph, self.sources, cache.shapes, within, cache.first_walk)
        cache.first_walk = cache.first_walk or self.names
        self.levels = Levels(self.graph, self.sources, self.names)
        self.namespaces = declared_namespaces(repository, settings)
        purposes = Purposes(self.graph, self.sources, self.names, self.namespaces, settings.application_names)
        self.meetings = Meetings(self.graph, purposes, environments)
        self.untried: list[str] = []  # a sentence for each thing that a limit kept from the search

        self._budget = SearchBudget(progress)
        simulations = Simulations(self.graph, self.sources, self._python, cache, self._budget)
        self._workbench = Workbench(
            self.graph, Candidates(self.graph, self._python, cache), simulations, cache, self._budget
        )
        self._rivals = Rivals(self.graph, self.sources)
        self._twins = Twins(self.sources)
        self._culprits = Culprits(self.graph, self.sources, self.levels)
        self._lost: dict[str, list[Victim]] = {}  # by distribution, the victims that some plan loses

    def faults(self) -> list[Fault]:
        return faults_of(self._culprits, self.graph, self.sources, self.levels, self._python)

    @property
    def has_warnings(self) -> bool:
        """Whether there is a fault that a declared environment could make an error of."""
        return not all(culprit.is_error or culprit.is_accidental for culprit in self._culprits)

    def search_all_plans(self) -> None:
        """Find each module that some plan loses, then every file that can be to blame for it."""
        lost_below: dict[NameNode, list[VictimTrials]] = {}
        victims = self.names.victims
        for done, victim in enumerate(victims):
            self._budget.report("trying installs for each module", done, len(victims))
            try:
                trials = self._find_witness(victim)
            except BudgetSpent:
                self._note_limit("whether anything hides", [untried.name for untried in victims[done:]])
                return
            if trials is not None:
                for node in victim.node.lineage():
                    lost_below.setdefault(node, []).append(trials)
        # Hundreds of flat projects expose a `tests`. Where one wheel ships its own, one culprit makes the point.
        nodes = [node for node in lost_below if node.is_contested and not is_test_name(node.name)]
        for done, node in enumerate(nodes):
            try:
                self._find_further_culprits(node, lost_below[node])
            except BudgetSpent:
                self._note_limit("whether further files hide what is under", [untried.name for untried in nodes[done:]])
                return

    def try_declared_environments(self, environments: Mapping[str, Environment], configured: Collection[str]) -> None:
        """Record which of the repository's own environments each culprit breaks.

        `search_all_plans` has covered every plan, so only the modules that it saw lost are tried again. A `configured`
        environment can add a folder or a mode that the search has not seen, so there every module is tried.
        """
        steps, skipped = 0, 0
        culprits_by_plan: dict[int, set[Culprit]] = {}  # by identity: files that ask for the same share their plan
        names = environments if self._lost else configured
        for name in names:
            environment = environments[name]
            if name in configured:
                self.try_environment(environment, every_module=True)
                steps += len(environment.plan)
            elif steps > limits.MAX_ENVIRONMENT_STEPS:
                skipped += 1
            elif id(environment.plan) in culprits_by_plan:
                for culprit in culprits_by_plan[id(environment.plan)]:
                    culprit.environments[name] = None
            else:
                culprits_by_plan[id(environment.plan)] = self.try_environment(environment, every_module=False)
                steps += len(environment.plan)
        if skipped and self.has_warnings:
            untried = counted(skipped, "declared environment")
            self.untried.append(f"Not tried, as there are so many: {untried}. `--env NAME` checks one.")

    def try_environment(self, environment: Environment, *, every_module: bool) -> set[Culprit]:
        """Import under one exact plan: every module, or only those seen lost in the search. Return the culprits."""
        plan = tuple(step for step in environment.plan if step.distribution in self.graph.by_folder)
        by_distribution = self._victims_by_distribution if every_module else self._lost
        victims = [victim for step in plan for victim in by_distribution.get(step.distribution, ())]
        if not victims:
            return set()
        python = Interpreter.of(self.sources, self._python, environment._replace(plan=plan), self.graph.by_folder)
        # What a folder hides from the end of `sys.path`, it also hides from the front.
        witness = Witness(plan, python_path=(*environment.python_path, *environment.appended_path))
        culprits = set()
        for victim in victims:
            if cause := cause_of_loss(python, victim):
                loss = Loss(victim, cause, witness, python, is_usual=True)
                if culprit := self._culprits.add(loss, environment=environment.name):
                    culprits.add(culprit)
        return culprits

    def _find_witness(self, victim: Victim) -> VictimTrials | None:
        """Record a loss of the victim, if any plan has one. Its trials are returned if that loss is no accident."""
        trials = VictimTrials(self._workbench, victim, self._twins.of(victim))
        loss = WitnessSearch(self.graph, self._rivals, trials, self.graph.everyone).best()
        if loss is None:
            return None
        self._lost.setdefault(victim.distribution, []).append(victim)
        partners = self.meetings.partners(victim.member, victim.name)
        if victim.node.parties & ~partners or victim.member in self.graph.pth_rivals:
            among_partners = WitnessSearch(self.graph, self._rivals, trials, partners).best()
            if among_partners is None:
                self._culprits.add(loss, is_accidental=True)
                return None
            loss = among_partners
        return trials if self._culprits.add(loss) else None

    def _find_further_culprits(self, node: NameNode, victims: Sequence[VictimTrials]) -> None:
        from nslint.search.suspects import SuspectSearch  # a healthy repository never gets here

        search = SuspectSearch(self.graph, self.sources, self._rivals, self.meetings, node, victims)
        for done, suspect in enumerate(search.suspects):
            self._budget.report(f"trying each __init__.py of {node.name}", done, len(search.suspects))
            search.try_suspect(suspect, self._culprits)

    def _note_limit(self, question: str, names: Sequence[str]) -> None:
        self.untried.append(
            f"The search stopped at its limit of {limits.MAX_SEARCH_STEPS:,} steps, and did not try {question} "
            f"{listed(list(dict.fromkeys(names)))}. Mend what it found, and check again."
        )

    @cached_property
    def _victims_by_distribution(self) -> dict[str, list[Victim]]:
        victims: dict[str, list[Victim]] = {}
        for victim in self.names.victims:
            victims.setdefault(victim.distribution, []).append(victim)
        return victims
