"""The options of `setup()`, whichever file gives them, with getters that check types and note what is unknown."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from nslint.backends.refusals import BuildError
from nslint.backends.releases import BackendRelease
from nslint.backends.settings import stating_hint
from nslint.backends.setuptools.find_packages import PackageSearch, refuse_long
from nslint.backends.setuptools.places import OptionPlace
from nslint.backends.setuptools.script.values import UnknownValue
from nslint.model.distribution import Doubt, ScriptInput

SETUPTOOLS_61 = BackendRelease("setuptools", "61")  # it brought automatic discovery, and settings in pyproject.toml


class SetupOption(NamedTuple):
    value: Any  # in the form that `setup()` takes; parts may be Unknown
    place: OptionPlace


def as_list(value: Any) -> list[Any]:
    """The items of an option that takes one value or several."""
    if isinstance(value, set):
        return sorted(value, key=lambda item: item.text if isinstance(item, UnknownValue) else str(item))
    return list(value) if isinstance(value, (list, tuple)) else [value]


class SetupOptions:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.given: dict[str, SetupOption] = {}
        self.searches: list[PackageSearch] = []  # those that `packages` may come from
        self.rest: SetupOption | None = None  # unknown keywords of `setup()`, which may set anything
        self.written: list[str] = []  # the files that the build itself writes into the source tree
        self.referenced: list[tuple[str, OptionPlace]] = []  # the files that settings read, as they are written
        self.script_inputs: list[ScriptInput] = []
        self.doubts: list[Doubt] = []
        self.data_files_known = True
        self.pbr_packages: list[str] = []  # the value of `packages`, unless a later file has replaced it
        self.extra_files: list[str] = []  # what pbr adds to the manifest by name
        self.lists_git_files = False  # pbr adds all that git tracks to the manifest
        self.from_pyproject = False  # which changes some of setuptools' defaults

    @property
    def hint(self) -> str:
        return stating_hint(self._folder)

    def value(self, key: str) -> Any:
        return self.given[key].value if key in self.given else None

    def error(self, key: str, complaint: str, hint: str = "", *, missing: str = "") -> BuildError:
        """Return the refusal of an option. `missing` is the folder of a package, where its absence is the cause."""
        place = self.given[key].place
        reason, hint = f"{key} {complaint}, so the project does not build", hint or f"correct {key}"
        return BuildError(place.path, reason, place.line, hint, missing=missing, finds_no_code=bool(missing))

    def doubt(self, key: str, unknown: UnknownValue) -> None:
        hint = f"write {key} as a plain value, or {self.hint}"
        reason = f"{key} depends on {unknown.describe()}"
        path, line = self.given[key].place.path, unknown.node.lineno
        if all((path, line) != (other.path, other.line) for other in self.doubts):
            self.doubts.append(Doubt(path, line, reason, hint, helper=unknown.origin))

    def refuse_long(self, key: str, names: Iterable[str]) -> None:
        refuse_long(names, self.given[key].place)

    def items(self, key: str, value: Any, kind: type = str) -> tuple[list[Any], UnknownValue | None]:
        """The known items of a list in this option, and the first unknown one."""
        if isinstance(value, UnknownValue):
            return [], value
        is_collection = isinstance(value, (list, tuple, set, dict))
        if not is_collection or not all(isinstance(item, (kind, UnknownValue)) for item in value):
            raise self.error(key, f"must be a list of {'strings' if kind is str else kind.__name__ + ' objects'}")
        self.refuse_long(key, (item if isinstance(item, str) else getattr(item, "name", "") for item in value))
        unknown = next((item for item in value if isinstance(item, UnknownValue)), None)
        return [item for item in value if isinstance(item, kind)], unknown

    def listed(self, key: str, kind: type = str) -> list[Any] | None:
        """The known items of an option that decides which modules are shipped; None if it is not set."""
        if self.value(key) is None:
            return None
        items, unknown = self.items(key, self.value(key), kind)
        if unknown:
            self.doubt(key, unknown)
        return items

    def table(self, key: str) -> tuple[dict[str, Any], UnknownValue | None]:
        """Return the known entries of a dictionary, and its first unknown key or value."""
        table = self.value(key) or {}
        if isinstance(table, UnknownValue):
            return {}, table
        if not isinstance(table, dict) or not all(isinstance(name, (str, UnknownValue)) for name in table):
            raise self.error(key, "must be a dictionary with strings for keys")
        if not table:
            return {}, None
        parts = [part for entry in table.items() for part in entry]
        self.refuse_long(key, (part for part in parts if isinstance(part, str)))
        unknown = next((part for part in parts if isinstance(part, UnknownValue)), None)
        known = {
            name: value
            for name, value in table.items()
            if isinstance(name, str) and not isinstance(value, UnknownValue)
        }
        return known, unknown
