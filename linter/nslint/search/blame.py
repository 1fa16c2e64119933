"""Read an import's trace for why a module did not come from its own file."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from nslint.importsystem.interpreter import Interpreter, Module
from nslint.importsystem.locations import Entry
from nslint.search.names import Victim

Mechanism = Literal[
    "shadows",  # a plain `__init__.py` above the victim shuts its portion out
    "module",  # a single file stands where the victim needs a folder
    "replaces",  # another file of the victim's own name is found first
    "overwrites",  # another wheel writes the victim's file
    "unextended",  # an `extend_path` cannot see the victim's portion, which a finder serves
    "preempted",  # a bare folder on the search path is found before the victim's finder is asked
    "pinned",  # a `-nspkg.pth` has fixed the package before any import
    "front",  # a finder ahead of the search path keeps the name to itself
    "raises",  # `declare_namespace` without `pkg_resources`
    "displaced",  # a later editable install wrote a `.pth` file of the same name as the victim's
    "stdlib",
    "editable",  # the victim's own editable install lacks it
]


class LossCause(NamedTuple):
    mechanism: Mechanism
    level: str
    owner: str | None  # whose file or start-up line it is; None for a folder that no distribution put on the path
    file: str = ""  # the `__init__.py`, module or `.pth` file that wins
    bare_folder: str = ""  # for `preempted`


def imports_own_code(python: Interpreter, name: str, source: str) -> bool:
    origin = python.import_module(name).origin
    return origin is not None and python.sources.same_code(origin, source)


def cause_of_loss(python: Interpreter, victim: Victim) -> LossCause | None:
    """Return why the victim is lost, or None if it imports from its own file or from one with the same code."""
    if imports_own_code(python, victim.name, victim.source):
        return None
    steps, own = python.trace(victim.name), victim.distribution
    last = steps[-1]
    if last.result == "stdlib":
        return LossCause("stdlib", last.name, own)
    if displacement := python.startup.displaced.get(own):
        winner, pth_file = displacement
        return LossCause("displaced", victim.name, winner, pth_file)
    if last.result == "raises" and last.entry:
        return LossCause("raises", last.name, _owner(last), last.entry.origin or "")
    step = _deciding_step(python, steps, victim)
    return _cause_at(python, step, victim) if step else LossCause("editable", victim.name, own)


def _deciding_step(python: Interpreter, steps: Sequence[Module], victim: Victim) -> Module | None:
    """Return the step of the import at which the victim was lost.

    Of the steps that passed over something of the victim's, this is the nearest that no finder could make up for.
    """
    passed_over = [step for step in reversed(steps) if _passes_over(python, step, victim)]
    closed = (step for step in passed_over if step.origin and not step.extended)
    decided = (step for step in passed_over if step.name == victim.name or step.origin or step.pinned_by)
    return next(chain(closed, decided, passed_over), None)


def _passes_over(python: Interpreter, step: Module, victim: Victim) -> bool:
    if step.result == "missing":
        return False
    losers = python.offering(step.name) if step.name == victim.name else python.dropped(step.name)
    return victim.distribution in losers


def _cause_at(python: Interpreter, step: Module, victim: Victim) -> LossCause:
    if step.pinned_by or step.entry is None:
        return LossCause("pinned", step.name, step.pinned_by)
    entry, owner, own = step.entry, _owner(step), victim.distribution
    if owner != own and any(finder.label == entry.finder for finder in python.startup.front):
        return LossCause("front", step.name, owner)
    if entry.origin is None:
        return _cause_in_namespace(python, step, victim)
    if owner == own and not _is_own_stray(python, step, entry, victim):
        return LossCause("editable", victim.name, own)
    return LossCause(_mechanism_of_file(step, entry, victim), step.name, owner, entry.origin)


def _cause_in_namespace(python: Interpreter, step: Module, victim: Victim) -> LossCause:
    """Return the cause where no file won, and bare folders made a namespace package without the victim's folder."""
    own = victim.distribution
    for offer in python.offers(step.name):
        if offer.kind == "portion" and offer.owners != (own,):
            owner = next((other for other in offer.owners if other != own), None)
            return LossCause("preempted", step.name, owner, bare_folder=offer.place)
    return LossCause("editable", victim.name, own)


def _is_own_stray(python: Interpreter, step: Module, entry: Entry, victim: Victim) -> bool:
    """Whether an install's own `__init__.py` shuts out its source folder: from another one, or from site-packages."""
    if step.name == victim.name or entry.origin is None:
        return False
    if entry.in_site:
        return python.sources.code(entry.origin).substance != "code"
    shut_out = python.dropped(step.name).get(victim.distribution)
    return entry.kind == "package" and shut_out is not None and not shut_out.in_site


def _mechanism_of_file(step: Module, entry: Entry, victim: Victim) -> Mechanism:
    if step.name == victim.name:
        is_same_kind = victim.is_package == (entry.kind == "package")
        return "overwrites" if entry.in_site and victim.distribution in entry.owners and is_same_kind else "replaces"
    if entry.kind == "module":
        return "module"
    return "unextended" if step.extended else "shadows"


def _owner(step: Module) -> str | None:
    return step.entry.owners[0] if step.entry and step.entry.owners else None
