"""Tell whether a repository's distributions reach strangers, or only the repository itself installs them."""

from __future__ import annotations

from functools import cache, cached_property, partial

from nslint.discovery import deployments, signs
from nslint.discovery.ci_jobs import jobs_release, tasks_release
from nslint.model.distribution import Distribution
from nslint.model.names import normalise
from nslint.model.paths import ROOT, basename, parent
from nslint.repository import Repository


class Publishing:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._names_offered_in = cache(partial(signs.names_offered_in_readme, self._tree))

    def sign(self, distribution: Distribution) -> str | None:
        """A clause on what shows that it has releases."""
        return signs.release_sign(self._tree, distribution) or self.offer(distribution)

    def offer(self, distribution: Distribution) -> str | None:
        """A clause on the readme, its own or the repository's, that tells readers to install it by name."""
        name = normalise(distribution.name)
        is_offered = any(name in self._names_offered_in(folder) for folder in (distribution.path, ROOT))
        return "a readme says to install it by name" if is_offered else None

    def why_passed_over(self, distribution: Distribution) -> str | None:
        """For one of several projects that has no sign of releases: a clause on why that silence means something.

        One job mostly releases all the projects of a folder, so a sign next door speaks for it too.
        """
        if len(self._repository.kept) > 1 and self.releases_nothing:
            return "no CI job releases a package"
        if self._folders_with_releases:
            is_next_door = parent(distribution.path) in self._folders_with_releases
            return None if is_next_door else "only projects in other folders show a sign of releases"
        if len(self._repository.kept) > 1 and not (self._jobs_release or self._tasks_release) and self._deploys:
            return "the repository deploys its code, and shows no sign of releases"
        return None

    def is_only_linked(self, distribution: Distribution) -> bool:
        """Whether it is an unreleased ROS package, in a repository that has colcon link to the sources."""
        is_of_ros = signs.foreign_manifest(self._tree, distribution.path) == "package.xml"
        return is_of_ros and not self.sign(distribution) and self._links_to_sources

    @cached_property
    def _links_to_sources(self) -> bool:
        return signs.uses_option(self._tree, ROOT, "--symlink-install")

    @cached_property
    def _folders_with_releases(self) -> set[str]:
        return {parent(distribution.path) for distribution in self._repository.kept if self.sign(distribution)}

    @cached_property
    def releases_nothing(self) -> bool:
        """Whether CI shows so, and no readme offers a package. Templates write classifiers and changelogs."""
        return self._jobs_release is False and not (self._tasks_release or any(map(self.offer, self._repository.kept)))

    @cached_property
    def is_internal(self) -> bool:
        """Whether nothing is released, and the code is installed in another way: deployed, or from one lock file."""
        return self.releases_nothing and (bool(signs.lock_file(self._tree, ROOT)) or self._deploys)

    @cached_property
    def _jobs_release(self) -> bool | None:
        return jobs_release(self._tree)

    @cached_property
    def _tasks_release(self) -> bool:
        return tasks_release(self._tree)

    @cached_property
    def _deploys(self) -> bool:
        return any(map(deployments.is_deployed_by, map(basename, self._tree.walk(ROOT))))
