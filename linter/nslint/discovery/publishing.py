"""Tell which distributions reach strangers, and which are installed only by the repository's own deployments."""

from __future__ import annotations

from functools import cache, cached_property, partial

from nslint.discovery import deployments, signs
from nslint.discovery.ci_jobs import CiJobs
from nslint.discovery.project_code import ProjectCode
from nslint.discovery.requirers import Requirers
from nslint.model.distribution import Distribution
from nslint.model.names import normalise
from nslint.model.paths import ROOT, basename
from nslint.repository import Repository


class Publishing:
    def __init__(self, repository: Repository, code: ProjectCode, requirers: Requirers) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._code = code
        self._requirers = requirers
        self._jobs = CiJobs(self._tree)
        self._names_offered_in = cache(partial(signs.names_offered_in_readme, self._tree))

    def sign(self, distribution: Distribution) -> str | None:
        """A clause on what shows that it has releases."""
        return signs.release_sign(self._tree, distribution) or self.offer(distribution)

    def offer(self, distribution: Distribution) -> str | None:
        """A clause on the readme, its own or the repository's, that tells readers to install it by name."""
        name = normalise(distribution.name)
        is_offered = any(name in self._names_offered_in(folder) for folder in (distribution.path, ROOT))
        return "a readme says to install it by name" if is_offered else None

    def why_internal(self, distribution: Distribution) -> str | None:
        """A clause on what shows that only the repository's own deployments install it.

        Silence shows nothing. It takes CI, where releases would be made, and another way to install the code.
        """
        if not self._jobs.exist or self._may_be_released(distribution) or not self._has_own_installs:
            return None
        if distribution.path in self._needed_by_releases:
            return None
        if self._jobs.make_releases:
            return "only deployed projects need it, and no CI job releases it"
        return "the repository installs its own code, and no CI job releases a package"

    @cached_property
    def is_from_checkout_only(self) -> bool:
        """Whether there is CI, no job of it releases a package, and no readme says to install one by name."""
        return self._jobs.exist and not self._jobs.make_releases and not any(map(self.offer, self._repository.kept))

    def _may_be_released(self, distribution: Distribution) -> bool:
        """Whether it may be published for its own sake. A job that loops over the projects names none of them."""
        if not self._jobs.make_releases:  # templates write classifiers and changelogs, so those alone do not do
            return bool(self.sign(distribution)) and not self.is_from_checkout_only
        if self.sign(distribution) or self._jobs.name_in_releases(distribution):
            return True
        if self._code.shared_namespace(distribution):
            return True
        return not (self._requirers.of(distribution) or self._is_deployed(distribution) or distribution.is_empty)

    def _is_deployed(self, distribution: Distribution) -> bool:
        tree = self._tree
        return bool(deployments.own_file(tree, distribution.path) or deployments.shared_image(tree, distribution))

    @cached_property
    def _has_own_installs(self) -> bool:
        """Whether something is deployed, or one lock file describes the environment in which all is run."""
        is_locked = signs.lock_file(self._tree, ROOT) and not self._jobs.make_releases
        return bool(is_locked) or any(map(deployments.is_deployed_by, map(basename, self._tree.walk(ROOT))))

    @cached_property
    def _needed_by_releases(self) -> set[str]:
        """The folders of the distributions that a published one requires, however indirectly."""
        required: dict[str, list[str]] = {}
        for distribution in self._repository.kept:
            for requirer in self._requirers.of(distribution):
                required.setdefault(requirer.folder, []).append(distribution.path)
        requirers = (member for member in self._repository.kept if member.path in required)
        pending = [member.path for member in requirers if self._may_be_released(member)]
        needed: set[str] = set()
        while pending:
            fresh = set(required.get(pending.pop(), ())) - needed
            needed |= fresh
            pending += fresh
        return needed
