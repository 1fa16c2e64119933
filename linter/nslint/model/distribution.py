"""One installable project, as its backend would build it."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from nslint.model.installs import Install, Mode
from nslint.model.names import module_name, module_stem, normalise
from nslint.model.paths import basename
from nslint.model.support import is_support

INSTALLED = "installed"  # in place of a backend's name


class Doubt(NamedTuple):
    """Something about a distribution's files that cannot be known without running its code."""

    path: str
    line: int
    reason: str
    hint: str = ""  # the setting that would settle it
    stops_build: bool = False  # the files are unknown because the backend certainly refuses the project
    finds_no_code: bool = False  # and it refuses because its settings do not lead to the packages
    is_malformed: bool = False  # and no tool can read the project file at all
    helper: str = ""  # the module, plugin or backend that causes it, which other projects may use as well


class ScriptInput(NamedTuple):
    """A file that setup.py opens or imports whenever it runs."""

    file: str
    line: int  # of setup.py
    is_imported: bool = False  # then the file need not exist: the module may come from elsewhere


class EntryPoint(NamedTuple):
    group: str
    name: str
    module: str
    path: str  # the file that declares it
    attribute: str = ""  # the dotted name after the colon; empty where the target is the module itself
    extras: tuple[str, ...] = ()  # normalised; those in brackets after the target


class Metadata(NamedTuple):
    """What a project says of itself, whatever its backend."""

    name: str
    version: str | None = None  # None where it is dynamic
    requires: tuple[str, ...] = ()  # PEP 508 strings, without those that only an extra needs
    requires_known: bool = True  # False where some are dynamic
    entry_points: tuple[EntryPoint, ...] = ()
    has_extras: bool = False
    import_names: tuple[str, ...] | None = None  # PEP 794, without `; private`; None where not declared
    import_namespaces: tuple[str, ...] | None = None
    extras: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # normalised name -> its PEP 508 strings
    extras_known: bool = True  # False where some extras, or some of their requirements, are dynamic
    classifiers: tuple[str, ...] = ()
    requires_python: str | None = None  # a valid PEP 440 specifier set; None where not stated or not known
    name_known: bool = True  # False where `name` only stands in for one that could not be read

    @property
    def is_private(self) -> bool:
        """Whether it has a `Private ::` classifier, for which the package index refuses it."""
        return any(classifier.lower().startswith("private ::") for classifier in self.classifiers)


class Selection(NamedTuple):
    """How a backend chose the wheel's files, so that a rule can tell an accident from a decision."""

    excluded: frozenset[str] = frozenset()  # source modules that the project's own exclude setting leaves out
    cause: str = ""  # why other modules would be missing: "find_packages() skips folders without __init__.py"
    hint: str = ""  # what to change: "use find_namespace_packages()"
    listing: str = ""  # in place of a hint, the setting to which the missing packages have to be added
    skips_unasked: bool = False  # `cause` is a habit of the backend, which drops files that the settings do reach
    hint_widens_search: bool = False  # with no patterns beside it, `hint` would ship every folder
    is_default: bool = False  # no setting lists the packages: the backend has chosen them by itself
    wants_nothing: bool = False  # the settings ask for a wheel without modules, as `packages = []` does
    data_files_known: bool = True  # False where the wheel may hold data files that are not predicted
    idle: frozenset[str] = frozenset()  # the files of listed packages that ship nothing, and yet have to be there


@dataclass(frozen=True, eq=False, slots=True)
class Distribution:
    """A project's wheel, and what each way of installing it leaves."""

    path: str  # its folder, which identifies it: names repeat in real repositories
    backend: str
    project_file: str  # the file that says what is shipped
    metadata: Metadata
    # Path in the wheel -> source file. Exact for importable files, and for data files where `selection` says so.
    # A file that only a build makes (an extension module) has the path that an in-place build would give it.
    files: Mapping[str, str]
    installs: Mapping[Mode, Install]  # a mode is missing where the distribution cannot be installed that way
    source_roots: tuple[str, ...] = ()  # the folders that hold its top-level names
    selection: Selection = Selection()  # noqa: RUF009 (immutable)
    doubts: tuple[Doubt, ...] = ()
    refusal: Doubt | None = None  # why its backend builds no wheel, though the files of one are known
    script_inputs: tuple[ScriptInput, ...] = ()
    set_aside: str | None = None  # why it takes no part in `check`

    @property
    def name(self) -> str:
        return self.metadata.name

    @property
    def is_installed(self) -> bool:
        """Whether it was found in an environment, and not in a repository or an archive."""
        return self.backend == INSTALLED

    @property
    def is_empty(self) -> bool:
        """Whether its wheel holds no module, apart from tests, docs and the like."""
        return not any(module_name(file) and not self._is_support(_top_name(file)) for file in self.files)

    def _is_support(self, top_name: str) -> bool:
        """`acme_test` is what a distribution called `acme-test` is for."""
        words = normalise(top_name).split("-")
        is_named_for_it = len(words) > 1 and set(words) <= set(normalise(self.name).split("-"))
        return is_support(top_name) and not is_named_for_it

    def importable_files(self) -> dict[str, str]:
        """The modules among `files`, sorted."""
        return {file: self.files[file] for file in sorted(self.files) if module_stem(basename(file))}

    def effective_mode(self, mode: Mode) -> Mode:
        """The mode that its backend takes `mode` for. Only setuptools tells `compat` and `strict` from `editable`."""
        return "editable" if mode in ("compat", "strict") and mode not in self.installs else mode

    def install(self, mode: Mode) -> Install | None:
        """What installing it this way leaves."""
        if mode == "path":
            return Install(python_path=self.source_roots)
        return self.installs.get(self.effective_mode(mode))


def _top_name(wheel_path: str) -> str:
    return wheel_path.partition("/")[0].partition(".")[0]
