"""The calls of meson.build that install files. Any that cannot be followed, and may install a module, is a doubt."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import zip_longest

from nslint.backends.file_walks import reached_by_walk, walk_without_links
from nslint.backends.meson.evaluation import Evaluator, MesonValue, flatten, join_paths
from nslint.backends.project import Project
from nslint.backends.settings import could_hold_modules, stating_hint
from nslint.model.distribution import Doubt
from nslint.model.paths import basename, is_within, join, relative

_TREE = "/tree"  # stands for the tree's root in the absolute paths that Meson's functions return
_WHEEL = "/wheel"
_MAKES_FILES = ("configure_file", "custom_target", "copyfile", "vcs_tag")
_FILE_NAME = re.compile(r"[^@]*\.[^@]*")  # an output without a suffix can be a folder; `@` marks a placeholder
_OPAQUE = ("add_install_script", "install_symlink")


class MesonInstalls(Evaluator):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.project_name: str | None = None
        self.sources: dict[str, str] = {}  # path in the wheel -> source file
        self.built: list[str] = []  # the paths in the wheel that only a build fills
        self.excluded: list[str] = []
        self.has_tags = False
        self.doubts: list[Doubt] = []

    def call(self, name: str, arguments: list[MesonValue], keywords: dict[str, MesonValue]) -> MesonValue:
        first = arguments[0] if arguments else None
        if name == "project" and isinstance(first, str):
            self.project_name = first
        elif name == "project_name":
            return self.project_name
        elif name == "files":
            return [join_paths([_TREE, self.folder, argument]) for argument in arguments]
        elif name == "current_source_dir":
            return join(_TREE, self.folder)
        elif name == "get_install_dir":
            return join_paths([_WHEEL, keywords.get("subdir", "")])
        elif name == "get_option" and isinstance(first, str) and first.endswith("dir"):
            return "/elsewhere"
        elif not self._install(name, arguments, keywords):
            reason = f"{name}() may install modules that only Meson can work out"
            self.doubts.append(Doubt(self.path, self.line, reason, stating_hint(self.project.folder)))
        return None

    def _install(self, name: str, arguments: list[MesonValue], keywords: dict[str, MesonValue]) -> bool:
        """Record what a call installs. Return False if that is not known, and could be a module."""
        first = arguments[0] if arguments else None
        self.has_tags |= "install_tag" in keywords
        if name == "subdir":
            return self._enter(first)

        files: Mapping[str, str | None] | None
        if name in ("install_sources", "install_data"):
            files = self._listed_files(flatten([*arguments, keywords.get("sources", [])]), keywords)
        elif name == "install_subdir":
            files = self._folder_files(first, keywords)
        elif name == "extension_module" or name in _MAKES_FILES:
            is_installed = keywords.get("install", name == "configure_file" or "kwargs" in keywords)
            if is_installed is False:
                return True
            files = _built_files(name, arguments, keywords) if is_installed else None
        else:
            return name not in _OPAQUE

        place = keywords.get("install_dir", "/elsewhere")
        if name in ("install_sources", "extension_module") and "install_dir" not in keywords:
            place = join_paths([_WHEEL, keywords.get("subdir", "")])
        return "kwargs" not in keywords and self._record(place, files)

    def _enter(self, subdir: MesonValue) -> bool:
        """Follow the meson.build of a subfolder. Return False if there is none that is known."""
        folder = self._tree_path(subdir)
        if folder is None or not self.project.tree.is_file(join(folder, "meson.build")):
            return False
        self.run_file(folder)
        return True

    def _record(self, place: MesonValue, files: Mapping[str, str | None] | None) -> bool:
        if isinstance(place, str) and not is_within(join(place), _WHEEL):
            return True
        if files is None:
            return False
        if not self.is_certain or not isinstance(place, str):
            return not any(map(could_hold_modules, files))
        for name, source in files.items():
            if is_within(target := join(place, name), _WHEEL):
                if source is None:
                    self.built.append(relative(target, _WHEEL))
                else:
                    self.sources[relative(target, _WHEEL)] = source
        return True

    def _tree_path(self, value: MesonValue) -> str | None:
        path = join_paths([_TREE, self.folder, value])
        return relative(join(path), _TREE) if path and is_within(join(path), _TREE) else None

    def _listed_files(self, values: list[MesonValue], keywords: dict[str, MesonValue]) -> dict[str, str] | None:
        files = {}
        for value, name in zip_longest(values, flatten([keywords.get("rename", [""] * len(values))])):
            path = self._tree_path(value)
            if path is None or not isinstance(name, str):
                return None
            if self.project.tree.is_file(path):
                keeps_path = keywords.get("preserve_path") and is_within(path, self.folder)
                files[name or (relative(path, self.folder) if keeps_path else basename(path))] = path
            elif could_hold_modules(basename(path)):
                return None
        return files

    def _folder_files(self, value: MesonValue, keywords: dict[str, MesonValue]) -> dict[str, str] | None:
        folder = self._tree_path(value)
        skipped = flatten([keywords.get("exclude_files", []), keywords.get("exclude_directories", [])])
        if folder is None or not all(isinstance(name, str) for name in skipped):
            return None
        barred = {join(folder, str(name)) for name in skipped}
        found = walk_without_links(self.project.tree, folder)
        kept = [path for path in reached_by_walk(found, folder, barred.__contains__) if path not in barred]
        self.excluded += set(found).difference(kept)
        own = "" if keywords.get("strip_directory") else basename(folder)
        return {join(own, relative(path, folder)): path for path in kept}


def _built_files(call: str, arguments: list[MesonValue], keywords: dict[str, MesonValue]) -> dict[str, None] | None:
    """Return the names of the files that a call builds, none of which has a source. None if one is not known."""
    outputs: list[MesonValue]
    if call == "extension_module":
        module = join_paths(arguments[:1])
        outputs = [f"{module}.so" if module else None]
    else:
        outputs = flatten([keywords.get("output", arguments[-1:] or None)])
    names = [output for output in outputs if isinstance(output, str) and _FILE_NAME.fullmatch(output)]
    return dict.fromkeys(names) if len(names) == len(outputs) else None
