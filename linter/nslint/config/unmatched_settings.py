"""Settings that name nothing in the repository: a slip of the pen there would leave it unguarded in silence."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from nslint.discovery.set_aside import matching_folders
from nslint.model.settings import Settings
from nslint.model.spelling import suggestion
from nslint.repository import Repository


def unmatched_settings(settings: Settings, repository: Repository, shipped_names: Collection[str]) -> Iterator[str]:
    """Yield a note for each. They are no errors: a branch that removes a distribution must still be checked."""
    folders = {member.path for member in repository.distributions}
    for folder in sorted(settings.stated.keys() - folders):
        ending = suggestion(folder, folders) or "."
        yield f"The configuration states the packages of {folder}, which is no distribution's folder{ending}"
    for pattern in settings.roles:
        if not matching_folders([pattern], folders):
            ending = suggestion(pattern, folders) or "."
            yield f"The configuration gives a role to {pattern}, which matches no distribution's folder{ending}"
    for name in settings.namespaces:
        if name not in shipped_names:
            ending = suggestion(name, shipped_names) or "."
            yield f"The configuration declares {name}, which no distribution fills{ending}"
