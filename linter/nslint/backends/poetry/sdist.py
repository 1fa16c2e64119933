"""poetry-core's sdist: the entries of `packages` and `include` whose `format` names it."""

from __future__ import annotations

from collections.abc import Collection

from nslint.backends.poetry.selection import select
from nslint.backends.project import Project
from nslint.backends.sdists import ExcludingSetting, Packed
from nslint.backends.settings import one_or_more_strings
from nslint.model.distribution import Distribution
from nslint.model.paths import relative


def pack(project: Project, distribution: Distribution, paths: Collection[str]) -> Packed | None:
    table = project.pyproject.table("tool", "poetry")
    one_sided = [
        entry
        for key in ("packages", "include")
        for entry in table.tables_among(key)
        if one_or_more_strings(entry, "format") == ["wheel"]
    ]
    # Where all listed packages are for the sdist, only the wheel takes the one of the project's name.
    packages = table.tables_among("packages")
    if all(one_or_more_strings(entry, "format") == ["sdist"] for entry in packages):
        one_sided += packages
    if not one_sided and not distribution.selection.idle:
        return None

    def blame(source: str) -> ExcludingSetting:
        complaint = f"keeps {relative(source, project.folder)} out of the sdist"
        if not one_sided or (source in distribution.selection.idle and source not in distribution.files.values()):
            return ExcludingSetting.at(
                table, "exclude", complaint, "narrow that pattern, or remove the package from the list"
            )
        return ExcludingSetting.at(one_sided[0], "format", complaint, 'write format = ["sdist", "wheel"]')

    sources = [*select(project, table, distribution.name, "sdist").files.values(), project.pyproject.path]
    return Packed({source: source for source in sources}, blame, is_configured=False)
