from __future__ import annotations

from collections.abc import Iterator

from nslint.analysis.virtual_members import uninstalled_members
from nslint.evidence import Evidence
from nslint.model.failures import Breakage, Failure
from nslint.model.findings import Finding, Instance
from nslint.model.names import module_name, top_name
from nslint.model.paths import join, relative
from nslint.rule import Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for member in uninstalled_members(evidence.imports.wheels):
        path = join(member.folder, "pyproject.toml")
        requirer_file = join(member.requirer, "pyproject.toml")
        importer, module = member.imports[0]
        is_built = member.requirer in evidence.distributions and member.requirer not in evidence.repository.never_built
        has_backend = "build-system" in evidence.repository.pyprojects[member.folder]
        yield Finding(
            rule=RULE.name,
            # A project that is run from its folder may be given the other's by PYTHONPATH, or by an image.
            severity="error" if is_built else "warning",
            path=path,
            line=evidence.tree.line_of(path, "package"),
            message=f"uv never installs {member.name}, though {evidence.shown(importer)} imports {module} from it",
            level=module,
            distribution=member.requirer if member.requirer in evidence.distributions else "",
            notes=(
                f"{evidence.shown(requirer_file)} requires it, but with `package = false` uv installs only "
                "its dependencies. So the import raises ModuleNotFoundError.",
            ),
            remedy=f"remove `package = false` from {evidence.shown(path)}"
            + ("" if has_backend else ", and give that project a [build-system]"),
            failure=Failure(kind="uv-sync", distribution=member.requirer, module=module, missing=top_name(module)),
            instances=(Instance(requirer_file, member.name, member.requirer),),
            breaks=tuple(
                Breakage(member.requirer, "import", _import_name(file, member.requirer), imported)
                for file, imported in member.imports
            ),
        )


def _import_name(path: str, project: str) -> str:
    below = relative(path, project).removeprefix("src/")
    return module_name(below) or below


RULE = Rule("uninstalled-member", "A project imports a member that it requires, and that uv never installs", check)
