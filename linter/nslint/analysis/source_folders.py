"""What a project's source folders hold besides the files of its wheel."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.analysis.wheels import Wheels
from nslint.model.distribution import Distribution
from nslint.model.names import lineage
from nslint.model.paths import ancestors, is_within, join, parent
from nslint.model.support import is_support


def source_places(wheels: Wheels, distribution: Distribution, name: str) -> Iterator[str]:
    """Where the source of a module would lie, as a path without a suffix."""
    parts = name.split(".")
    packages = wheels.shipped.packages(distribution.path)
    for package in reversed(lineage(name)[:-1]):
        if source := next(iter(packages.get(package, {}).values()), None):
            yield join(parent(source), *parts[package.count(".") + 1 :])
            break
    yield from (join(root, *parts) for root in distribution.source_roots)
    if is_support(parts[0]) and distribution.path not in distribution.source_roots:
        yield join(distribution.path, *parts)  # a test run imports `tests.helpers` from there


def unshipped_source(wheels: Wheels, distribution: Distribution, name: str) -> str | None:
    """The file or folder that an editable install would import, for a name that the wheel lacks."""
    if distribution.is_installed:
        return None
    for place in source_places(wheels, distribution, name):
        if _is_another_projects(wheels, distribution, place):
            continue
        if _is_siblings_part_of_linked_tree(wheels, distribution, name, place):
            continue
        for file in (f"{place}/__init__.py", f"{place}.py"):
            if wheels.tree.is_file(file):
                return file
        # A top-level folder such as `docker/` gives way to any installed package of its name.
        if "." in name and any(path.endswith(".py") for path in wheels.tree.walk(place)):
            return place
    return _shared_source(wheels, distribution, name)


def _is_another_projects(wheels: Wheels, distribution: Distribution, place: str) -> bool:
    """Whether a place lies in another project's folder, and in no package that the distribution takes from there."""
    project = next((folder for folder in (place, *ancestors(place)) if folder in wheels.project_folders), None)
    if project is None or is_within(distribution.path, project):
        return False
    inits = {f"{folder}/__init__.py" for folder in ancestors(place) if is_within(folder, project)}
    return inits.isdisjoint(distribution.files.values())


def _is_siblings_part_of_linked_tree(wheels: Wheels, distribution: Distribution, name: str, place: str) -> bool:
    """Whether several projects link to one source tree, and it is another of them that ships this part of it."""
    real_path = wheels.tree.real_path
    if is_within(real_path(place), real_path(distribution.path)):
        return False
    sources = (file.source for file in wheels.shipped.files(name) if is_within(file.source, file.distribution))
    return any(real_path(source) in (real_path(f"{place}.py"), real_path(f"{place}/__init__.py")) for source in sources)


def _shared_source(wheels: Wheels, distribution: Distribution, name: str) -> str | None:
    """A file that other projects ship from outside their folders, as the projects of a Polylith workspace do."""
    files = wheels.shipped.files(name)
    if not files or any(is_within(file.source, file.distribution) for file in files):
        return None
    borrows_too = any(not is_within(source, distribution.path) for source in distribution.files.values())
    return files[0].source if borrows_too else None
