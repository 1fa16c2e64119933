"""Read an import's trace for why a module did not come from its own file."""

from __future__ import annotations

from typing import Literal, NamedTuple

from nslint.imports.interpreter import Interpreter, Module
from nslint.search.scopes import Victim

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


class Cause(NamedTuple):
    mechanism: Mechanism
    level: str
    owner: str | None  # whose file or start-up line it is; None for a folder that no distribution put on the path
    file: str = ""  # the `__init__.py`, module or `.pth` file that wins
    bare_folder: str = ""  # for `preempted`


def imports_own_code(python: Interpreter, name: str, source: str) -> bool:
    origin = python.import_module(name).origin
    return origin is not None and python.sources.same_code(origin, source)


def cause_of_loss(python: Interpreter, victim: Victim) -> Cause | None:
    """None if the victim imports, from its own file or from one with the same code."""
    if imports_own_code(python, victim.name, victim.source):
        return None
    steps, own = python.trace(victim.name), victim.distribution
    last = steps[-1]
    if last.result == "stdlib":
        return Cause("stdlib", last.name, own)
    if displacement := python.startup.displaced.get(own):
        return Cause("displaced", victim.name, *displacement)
    if last.result == "raises" and last.entry:
        return Cause("raises", last.name, _owner(last), last.entry.origin or "")
    # The steps at which something of the victim's was passed over, nearest first. A finder may have made up for some.
    losses = [
        step
        for step in reversed(steps)
        if step.result != "missing"
        and own in (python.offering(step.name) if step.name == victim.name else python.dropped(step.name))
    ]
    if not losses:
        return Cause("editable", victim.name, own)
    closed = [step for step in losses if step.origin and not step.extended]
    deciding = [step for step in losses if step.name == victim.name or step.origin or step.pinned_by]
    return _cause_at(python, (closed or deciding or losses)[0], victim)


def _cause_at(python: Interpreter, step: Module, victim: Victim) -> Cause:
    if step.pinned_by or step.entry is None:
        return Cause("pinned", step.name, step.pinned_by)
    entry, owner, own = step.entry, _owner(step), victim.distribution
    if owner != own and any(finder.label == entry.finder for finder in python.startup.front):
        return Cause("front", step.name, owner)
    if entry.origin is None:
        rivals = [offer for offer in python.offers(step.name) if offer.kind == "portion" and offer.owners != (own,)]
        if not rivals:
            return Cause("editable", victim.name, own)
        return Cause(
            "preempted", step.name, next((o for o in rivals[0].owners if o != own), None), bare_folder=rivals[0].place
        )
    # An editable install can copy a file into site-packages that shuts out its own source folder.
    copied_stray = entry.in_site and step.name != victim.name and python.sources.code(entry.origin).substance != "code"
    if owner == own and not copied_stray:
        return Cause("editable", victim.name, own)
    mechanism: Mechanism
    if step.name == victim.name:
        same_file = entry.in_site and own in entry.owners and victim.is_package == (entry.kind == "package")
        mechanism = "overwrites" if same_file else "replaces"
    else:
        mechanism = "module" if entry.kind == "module" else "unextended" if step.extended else "shadows"
    return Cause(mechanism, step.name, owner, entry.origin)


def _owner(step: Module) -> str | None:
    return step.entry.owners[0] if step.entry and step.entry.owners else None
