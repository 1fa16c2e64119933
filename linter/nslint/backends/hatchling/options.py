"""Where hatchling looks for an option: the target's own table, or else the one for all targets."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from nslint.backends.gitignore import matched_by
from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.files.toml import Table, read_toml


class HatchlingOptions(NamedTuple):
    build: Table
    target: Table  # that of the wheel, or of the sdist
    version: Table

    @property
    def version_source(self) -> str | None:
        return self.version.string("source")

    def home(self, key: str) -> Table:
        """The table that decides this option. Lists are never merged."""
        return self.build if key in self.build and key not in self.target else self.target

    def strings(self, key: str) -> list[str] | None:
        values = self.home(key).strings(key)
        if values and not all(values):
            raise refusal(self.home(key), key, "holds an empty string, so hatchling does not build", "remove it")
        return values

    def matched(self, key: str, paths: Collection[str], before: Sequence[str] = ()) -> set[str]:
        return matched_by(self.home(key), key, paths, before)

    def boolean(self, key: str) -> bool:
        return self.home(key).boolean(key)


def read_options(project: Project, target: str = "wheel") -> HatchlingOptions:
    own_file = read_toml(project.tree, project.path("hatch.toml"))
    shared = project.pyproject.table("tool", "hatch")
    build, version = ((own_file if key in own_file else shared).table(key) for key in ("build", "version"))
    return HatchlingOptions(build, build.table("targets", target), version)
