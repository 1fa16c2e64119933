"""Give each distribution one role, by the first sign in the repository's files that tells what it is for."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from nslint.discovery import deployments, signs
from nslint.discovery.pants import PANTS
from nslint.discovery.project_code import ProjectCode
from nslint.discovery.projects import asks_to_be_built, is_workspace_root
from nslint.discovery.publishing import Publishing
from nslint.discovery.references import deployment_requirements
from nslint.discovery.requirers import Requirers
from nslint.discovery.set_aside import matching_folders
from nslint.model.distribution import Distribution
from nslint.model.names import normalise
from nslint.model.paths import parent
from nslint.model.roles import FEWEST_FOR_HABIT, Artifact, Purpose, Role
from nslint.model.settings import Settings
from nslint.model.wording import listed
from nslint.repository import Repository

_NOTHING: frozenset[Artifact] = frozenset()
_ENTRY_POINTS: frozenset[Artifact] = frozenset({"entry points"})
_CONTENTS: frozenset[Artifact] = frozenset({"wheel", "editable install", "entry points"})
_EVERYTHING: frozenset[Artifact] = _CONTENTS | {"requirements", "release"}
_RELIED_ON_BY_SETTING: Mapping[Role, frozenset[Artifact]] = {
    "library": _EVERYTHING,
    "application": _ENTRY_POINTS,
    "managed": _CONTENTS,
    "metapackage": _ENTRY_POINTS,
    "sample": _ENTRY_POINTS,
}

_TOOL_FOLDERS = frozenset(
    {"tools", "tooling", "devtools", "dev", "eng", "ci", "scripts", "docs", "doc", "benchmarks", "benches"}
)


class Roles:
    """By folder, the purposes of a repository's distributions. Each is worked out when it is first asked for."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository = repository
        self._settings = settings
        self._tree = repository.tree
        self._distributions = {distribution.path: distribution for distribution in repository.distributions}
        self._code = ProjectCode(repository, settings)
        self._requirers = Requirers(repository, settings.viewpoint)
        self._publishing = Publishing(repository)
        self._purposes: dict[str, Purpose] = {}
        self._unlisted: dict[str, list[str]] = {}

    def __getitem__(self, folder: str) -> Purpose:
        purpose = self._by_own_signs(folder)
        distribution = self._distributions[folder]
        if purpose.is_presumed and not self._requirers.of(distribution) and self._most_show_their_purpose:
            return self._application(distribution, "it shows no sign of releases, and most siblings show their role")
        return purpose

    def doubt_about(self, folder: str, artifact: Artifact) -> str | None:
        """A clause on why nobody may rely on this part of a distribution after all, though its role suggests so."""
        purpose, distribution = self[folder], self._distributions[folder]
        if artifact == "entry points" or self._is_beyond_doubt(folder):
            return None
        if purpose.is_presumed and (why := self._publishing.why_passed_over(distribution)):
            return why
        if artifact == "wheel" and purpose.role == "managed" and self._publishing.is_only_linked(distribution):
            return "it shows no sign of releases, and `--symlink-install` runs it from its sources"
        if artifact == "requirements" and (imported := self.unlisted_requirements(folder)):
            return f"it lists no requirements at all, though it imports {listed(imported)}"
        return None

    def unlisted_requirements(self, folder: str) -> list[str]:
        """The outside packages that show a project to keep its requirements out of its metadata. One may be a slip."""
        if folder not in self._unlisted:
            imported = self._code.unstated_imports(self._distributions[folder])
            self._unlisted[folder] = imported if len(imported) > 1 and not self._is_beyond_doubt(folder) else []
        return self._unlisted[folder]

    def _is_beyond_doubt(self, folder: str) -> bool:
        return self[folder].is_certain or bool(self._publishing.offer(self._distributions[folder]))

    def _by_own_signs(self, folder: str) -> Purpose:
        if folder not in self._purposes:
            self._purposes[folder] = self._decide(self._distributions[folder])
        return self._purposes[folder]

    def _requirer_of(self, distribution: Distribution) -> str | None:
        """The name of a project that installs it in earnest. A development root or a tool takes it from its folder."""
        for folder, name in self._requirers.of(distribution):
            if not self._is_among_tools(folder) and not self._is_development_root(folder):
                return name
        return None

    def _decide(self, distribution: Distribution) -> Purpose:
        folder = distribution.path
        if role := self._configured.get(folder):
            return Purpose(role, "the roles setting says so", _RELIED_ON_BY_SETTING[role], is_certain=True)
        if distribution.is_installed:
            return Purpose("library", "it is installed", _EVERYTHING, is_certain=True)
        if distribution.backend == PANTS:
            return Purpose("managed", "Pants builds it", _CONTENTS | {"release"})
        if parent(distribution.project_file) != folder:
            return self._library(distribution, "it has been built")._replace(is_certain=True)
        if folder in self._repository.samples:
            return Purpose("sample", self._repository.samples[folder], _ENTRY_POINTS)
        if manifest := signs.foreign_manifest(self._tree, folder):
            return Purpose("managed", f"another system installs it from its {manifest}", _CONTENTS)
        file = signs.build_file(self._tree, folder)
        if file and distribution.is_empty and not distribution.doubts:
            return Purpose("managed", f"another system gathers its code by its {file}", _NOTHING)
        if file and not self._publishing.sign(distribution):
            return Purpose("managed", f"another system builds it from its {file}", _ENTRY_POINTS)
        if self._code.is_absent(distribution):
            return self._metapackage(distribution)
        if requirer := self._requirer_of(distribution):
            return self._library(distribution, f"{requirer} requires it")
        if namespace := self._code.shared_namespace(distribution):
            return self._library(distribution, f"it fills the shared namespace {namespace}")
        return self._by_own_folder(distribution)

    def _by_own_folder(self, distribution: Distribution) -> Purpose:
        """Decide by the files in its folder, for a distribution that no sibling needs."""
        tree, folder = self._tree, distribution.path
        if self._is_among_tools(folder) and not self._code.shares_bare_folder(distribution):
            return Purpose("application", "it lies among the repository's own tools", _ENTRY_POINTS)
        system_file = signs.system_package_file(tree, folder)
        released = self._publishing.sign(distribution)
        if system_file and not (released and distribution.metadata.requires):
            return Purpose("managed", f"another system packages it from its {system_file}", _CONTENTS)
        if (pyproject := self._repository.pyprojects.get(folder)) and pyproject.peek(dict, "tool", "briefcase"):
            return Purpose("application", "Briefcase bundles it", _NOTHING)
        # Templates give services classifiers and a changelog too, so those do not outweigh an image.
        if distribution.metadata.entry_points and (offer := self._publishing.offer(distribution)):
            return self._library(distribution, offer)
        if file := deployments.own_file(tree, folder):
            return self._application(distribution, f"it has a {file}")
        if "pyproject.toml" in distribution.files:
            return self._application(distribution, "its wheel is a copy of its whole folder")
        if released:
            return self._library(distribution, released)
        if file := signs.start_script(tree, folder) or deployments.image_file(tree, folder):
            return self._application(distribution, f"it has a {file}")
        if file := deployments.shared_image(tree, distribution):
            return self._application(distribution, f"{file} builds an image from its folder")
        return self._by_project_file(distribution)

    def _by_project_file(self, distribution: Distribution) -> Purpose:
        """Decide by its project file, for a distribution with no sign of releases nor of how it is started."""
        folder = distribution.path
        pyproject = self._repository.pyprojects.get(folder)
        if signs.lock_file(self._tree, folder) and (name := self._code.package_in_common(distribution)):
            return self._application(distribution, f"it has its own lock file, and a sibling has a package {name} too")
        if folder in self._repository.never_built:
            return Purpose("application", "uv installs only its dependencies", _NOTHING)
        if requirers := self._requirers.of(distribution):
            return self._library(distribution, f"{requirers[0].name} requires it")._replace(is_presumed=True)
        if pyproject and not asks_to_be_built(self._tree, folder, pyproject):
            return self._application(distribution, "it names no build system")
        if file := self._file_with_all_requirements(distribution):
            return self._application(distribution, f"its requirements are in {file}, and not in its metadata")
        if pyproject and not deployment_requirements(pyproject).isdisjoint(self._names):
            return self._application(distribution, "a dependency group says that its deployment supplies a sibling")
        has_commands = any(entry.group == "console_scripts" for entry in distribution.metadata.entry_points)
        if not has_commands and (user := self._requirers.for_development(distribution)):
            return Purpose("application", f"it serves only to develop {user}", _ENTRY_POINTS)
        return self._library(distribution, "it is set up to be built")._replace(is_presumed=True)

    def _library(self, distribution: Distribution, evidence: str) -> Purpose:
        if distribution.metadata.is_private:
            return Purpose("library", f"{evidence}, but a classifier keeps it private", _CONTENTS)
        if self._publishing.is_internal:
            return Purpose("library", f"{evidence}, but no CI job releases a package", _CONTENTS)
        return self._for_strangers("library", evidence)

    def _for_strangers(self, role: Role, evidence: str) -> Purpose:
        """Return the purpose of what anybody may install: from a release, or else from the repository."""
        if self._publishing.releases_nothing:
            return Purpose(role, f"{evidence}, though no CI job releases a package", _EVERYTHING - {"release"})
        return Purpose(role, evidence, _EVERYTHING)

    def _application(self, distribution: Distribution, evidence: str) -> Purpose:
        """Return an application's purpose. Its image shows what it relies on. Without one, its entry points do."""
        image = deployments.image_of(self._tree, distribution)
        relied_on: set[Artifact] = set()
        if image is None or not image.starts_something_else:
            relied_on.add("entry points")
        if image and image.runs_wheel:
            relied_on |= {"wheel", "requirements"}
            evidence += ", and its image installs its wheel"
        elif image and image.has_only_project_requirements:
            relied_on.add("requirements")
            evidence += ", and its image installs its requirements"
        elif image is None and distribution.metadata.entry_points:
            relied_on.add("requirements")
            evidence += ", and has entry points"
        if self._file_with_all_requirements(distribution):
            relied_on.discard("requirements")
        return Purpose("application", evidence, frozenset(relied_on))

    def _metapackage(self, distribution: Distribution) -> Purpose:
        evidence = "it has no package of its own"
        if requirer := self._requirer_of(distribution):
            return self._for_strangers("metapackage", f"{evidence}, and {requirer} requires it")
        if released := self._publishing.sign(distribution):
            return self._for_strangers("metapackage", f"{evidence}, and {released}")
        return Purpose("metapackage", evidence, _ENTRY_POINTS)

    def _file_with_all_requirements(self, distribution: Distribution) -> str | None:
        """The list of requirements beside a project whose metadata has none."""
        tree, folder, metadata = self._tree, distribution.path, distribution.metadata
        if metadata.requires or not metadata.requires_known:
            return None
        return signs.requirements_file(tree, folder) or signs.system_package_file(tree, folder)

    @cached_property
    def _names(self) -> set[str]:
        return {normalise(distribution.name) for distribution in self._repository.kept}

    def _is_among_tools(self, folder: str) -> bool:
        """Whether a project lies in a folder of tools, beside the projects that the repository is about."""
        if not _is_tool_folder(folder) or self._share_of_tools == 1:
            return False
        distribution = self._distributions.get(folder)
        # Where most projects lie there, the tools may be what the repository is about.
        is_released = self._share_of_tools > 0.5 and signs.has_changelog(self._tree, folder)
        return not (
            distribution
            and (is_released or self._publishing.offer(distribution) or _packages_code_from_elsewhere(distribution))
        )

    def _is_development_root(self, folder: str) -> bool:
        if distribution := self._distributions.get(folder):
            is_root = self._code.holds_projects(folder) and self._code.is_absent(distribution)
            return is_root and not self._publishing.sign(distribution)
        return is_workspace_root(self._repository.pyprojects[folder])

    @cached_property
    def _most_show_their_purpose(self) -> bool:
        """Whether most distributions are applications or have releases, so that silence means something."""
        kept = self._repository.kept
        showing = sum(
            self._by_own_signs(member.path).role == "application" or bool(self._publishing.sign(member))
            for member in kept
        )
        return showing >= max(FEWEST_FOR_HABIT, len(kept) // 2 + 1)

    @cached_property
    def _share_of_tools(self) -> float:
        kept = self._repository.kept
        return sum(_is_tool_folder(distribution.path) for distribution in kept) / max(len(kept), 1)

    @cached_property
    def _configured(self) -> dict[str, Role]:
        """The configured role of each folder. Of the patterns that match, the last decides."""
        return {
            folder: role
            for pattern, role in self._settings.roles.items()
            for folder in matching_folders([pattern], self._distributions)
        }


def _is_tool_folder(folder: str) -> bool:
    return folder.partition("/")[0] in _TOOL_FOLDERS


def _packages_code_from_elsewhere(distribution: Distribution) -> bool:
    """Whether only the project file lies among the tools, and none of the code that it ships."""
    return not distribution.is_empty and not any(map(_is_tool_folder, distribution.importable_files().values()))
