"""What is being checked: a tree, and the distributions in it. Checkouts, environments and archives become one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from nslint.files.toml import Table
from nslint.files.tree import Tree
from nslint.model.distribution import Distribution, Doubt
from nslint.model.environments import Environment
from nslint.model.settings import PythonVersion

# In an installed environment, the name under which the files that no distribution claims are listed.
UNOWNED = "(files that no distribution owns)"


class Leftover(NamedTuple):
    """Damage that installing and uninstalling left in a real environment."""

    kind: Literal["overwritten", "deleted", "stale-editable", "cache-only"]
    path: str  # the file or folder to look at
    distribution: str  # the one that suffers; for a `cache-only` folder that hides nothing, the unowned files
    others: tuple[str, ...] = ()  # those whose files took its place
    files: tuple[str, ...] = ()  # what is lost or left, as paths in site-packages; for `stale-editable`, in the tree


class Repository(NamedTuple):
    tree: Tree
    distributions: tuple[Distribution, ...]  # sorted by path, with those that are set aside
    python: PythonVersion
    workspaces: tuple[frozenset[str], ...] = ()  # the folders of each workspace's members
    conflicts: tuple[frozenset[str], ...] = ()  # folders of which no plan holds two
    # Where set, this is the only plan that is checked: an installed environment, or the one that `--env` names.
    only_environment: Environment | None = None
    doubts: tuple[Doubt, ...] = ()  # those that belong to no distribution
    leftovers: tuple[Leftover, ...] = ()
    pyprojects: Mapping[str, Table] = {}  # by folder: each pyproject.toml that parses, also those of no distribution
    notes: tuple[str, ...] = ()  # for the report: what discovery saw and could not read
    is_python_given: bool = False  # by a setting or by the environment; otherwise `requires-python` decides markers
    is_for_windows: bool | None = None  # known only of an installed environment
    required_elsewhere: Mapping[str, tuple[str, ...]] = {}  # by folder, siblings that come by other means
    without_wheel: Mapping[str, str] = {}  # by folder, why a project with code is no distribution
    # Folders of distributions that are special in some way:
    applications: frozenset[str] = frozenset()  # set aside only because they have nothing to build
    samples: Mapping[str, str] = {}  # with why each is taken for one: set aside, or kept only as a workspace's member
    never_built: frozenset[str] = frozenset()  # members of which uv installs only the dependencies
    unpublished: frozenset[str] = frozenset()  # roots of Polylith workspaces, whose files are all the bricks

    @property
    def kept(self) -> list[Distribution]:
        return [distribution for distribution in self.distributions if distribution.set_aside is None]

    @property
    def not_checked(self) -> dict[str, str]:
        """By folder, why a project takes no part in a check."""
        set_aside = {member.path: member.set_aside for member in self.distributions if member.set_aside}
        return dict(sorted({**set_aside, **self.without_wheel}.items()))

    def confined_to(self, environment: Environment) -> "Repository":
        """Return the repository with one plan to check. All that the plan installs takes part, samples too."""
        planned = {folder for _, folder in environment.plan}
        distributions = tuple(
            replace(member, set_aside=None if member.path in planned else f"{environment.name} does not install it")
            for member in self.distributions
        )
        return self._replace(distributions=distributions, only_environment=environment)
