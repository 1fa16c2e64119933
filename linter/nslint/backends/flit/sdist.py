"""flit-core's sdist: the wheel's files, less those of `[tool.flit.sdist] exclude`."""

from __future__ import annotations

from collections.abc import Collection

from nslint.backends.file_walks import files_at, glob
from nslint.backends.project import Project
from nslint.backends.sdists import ExcludingSetting, Packed
from nslint.model.distribution import Distribution
from nslint.model.paths import relative


def pack(project: Project, distribution: Distribution, paths: Collection[str]) -> Packed | None:
    table = project.pyproject.table("tool", "flit", "sdist")
    matches = (
        match
        for pattern in table.strings("exclude") or ()
        for match in glob(project.tree, project.folder, pattern, like_shell=True)
    )
    excluded = {path for match in matches for path in files_at(project.tree, match)}
    if not excluded:
        return None

    def blame(source: str) -> ExcludingSetting:
        return ExcludingSetting.at(
            table, "exclude", f"matches {relative(source, project.folder)}", "narrow that pattern"
        )

    return Packed({path: path for path in paths if path not in excluded}, blame, is_configured=True)
