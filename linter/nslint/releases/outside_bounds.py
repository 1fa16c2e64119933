"""A package from outside the repository may require a sibling too. Which versions it allows, no file here tells."""

from __future__ import annotations

from collections.abc import Iterable

from nslint.analysis.wheels import Wheels
from nslint.model.distribution import Distribution
from nslint.model.names import normalise, required_name


def outside_package_that_may_require(
    sibling: Distribution, module: str, importer: Distribution, installed: Iterable[Distribution], today: Wheels
) -> str | None:
    """Return an outside requirement of an install that may rule out this version of a sibling, which lacks `module`.

    The importer's lock file tells which packages require the sibling. Without one, it is those that are named after
    the sibling's package, as `dbt-core` is after `dbt.adapters`.
    """
    family = normalise(module).strip("-").partition("-")[0]
    # What the sibling requires lies below it, and does not require it in turn.
    cleared = today.member_names.union(map(required_name, sibling.metadata.requires))
    for text in (text for member in installed for text in member.metadata.requires):
        name = required_name(text)
        if name in cleared:
            continue
        brought = today.locks.brought_by(importer.path, [text])
        may_require = family in name.split("-") if brought is None else normalise(sibling.name) in brought
        if may_require:
            return name
    return None
