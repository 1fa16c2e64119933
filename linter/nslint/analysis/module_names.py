"""Whether `from MODULE import NAME` finds NAME among the module's attributes."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from itertools import islice

from nslint.analysis.installation import FoundModule
from nslint.analysis.problems import Unknown
from nslint.model.names import top_name
from nslint.pysource.actions import Import
from nslint.pysource.bindings import Bindings
from nslint.pysource.import_hooks import replaces_itself
from nslint.pysource.module_code import ModuleCode

_OF_EVERY_MODULE = frozenset(
    {"__name__", "__doc__", "__file__", "__path__", "__package__", "__spec__", "__loader__", "__dict__", "__builtins__"}
    | {"__cached__", "__annotations__"}
)
_WRITES_TO_OTHER_MODULE = re.compile(
    rb"(?:f_globals|__globals__)(?:\[[^\n]*\]\s*=[^=]|\.update\()|__module__\]\.__dict__"
)
_TOUCHES_OTHER_ALL = re.compile(rb"""\.__all__\s*(?:\.append|\.extend|\+=)|["']__all__["']""")
TO_THE_END = sys.maxsize


def shows_name(holder: FoundModule, name: str, before: int = TO_THE_END) -> bool:
    """Whether the skim shows that a module binds a name before a position among its actions."""
    code = holder.code
    if code is None:
        return False
    bindings = code.bindings(holder.installation.conditions)
    if bindings.positions.get(name, TO_THE_END) < before:
        return True
    return bool(bindings.star_imports) and _NameSearch(name, is_thorough=False).in_module(holder, before) is True


def has_name(holder: FoundModule, name: str, reached: int = TO_THE_END, failed: Import | None = None) -> bool | Unknown:
    """The full answer, which takes a parse.

    `reached` is the position of the action that the module is running, and `failed` a guarded import that has failed.
    """
    code = holder.code
    if name in _OF_EVERY_MODULE:
        return True
    before = TO_THE_END
    if reached != TO_THE_END and code and code.parsed and code.actions[reached] in code.parsed.actions:
        action = code.actions[reached]
        # Of a block that is under way, any part may have run.
        before = code.parsed.actions.index(action) + (not isinstance(action, Import))
    return _NameSearch(name, is_thorough=True).in_module(holder, before, failed)


class _NameSearch:
    """For one name, through a module and those from which it imports `*`."""

    def __init__(self, name: str, *, is_thorough: bool) -> None:
        self._name = name
        self._is_thorough = is_thorough
        self._seen: set[FoundModule] = set()

    def in_module(self, holder: FoundModule, before: int = TO_THE_END, failed: Import | None = None) -> bool | Unknown:
        code = holder.code
        if holder.module.result == "namespace" or holder in self._seen:
            return False
        self._seen.add(holder)
        if code is None or not code.is_source:
            return Unknown(f"{holder.name} is compiled, or is made by a build", is_likely_to_work=True)
        bindings = code.bindings(holder.installation.conditions, parsed=self._is_thorough)
        if failed and code.parsed:
            bindings = Bindings(code.parsed.actions, holder.installation.conditions, failed)
        if bindings.positions.get(self._name, TO_THE_END) < before or before in bindings.deleted.get(self._name, ()):
            return True
        unknown = None
        for statement, position in bindings.star_imports:
            answer = position < before and self._through_star(holder, statement)
            if answer is True:
                return True
            unknown = unknown or answer or None
        if not self._is_thorough:
            return False
        if bindings.positions.get("__getattr__", TO_THE_END) < before:
            return Unknown(f"{holder.name} supplies names through __getattr__", is_likely_to_work=True)
        return unknown or self._unseen(holder, code)

    def _through_star(self, holder: FoundModule, statement: Import) -> bool | Unknown:
        name = statement.absolute(holder.package)
        source = holder.installation.route(name).target if name else None
        if source is None:
            reason = f"{holder.name} imports * from {statement.written}, which is out of sight"
            return Unknown(reason, is_likely_to_work=True)
        code = source.code
        if code and code.is_read:
            listed = code.listed_in("__all__")
            if self._name in listed.names:
                return True
            if listed.is_complete:
                return self._is_thorough and self._added_to_all(source, code)
            if self._name.startswith("_") and b"__all__" not in code.text():
                return False  # without `__all__`, a star leaves private names behind
        if source.module.has_submodules and holder.installation.route(f"{name}.{self._name}").target:
            return True  # a submodule that has been imported is an attribute of its package
        return self.in_module(source)

    def _added_to_all(self, source: FoundModule, code: ModuleCode) -> bool | Unknown:
        """A decorator or a helper may put a name that the module has into its `__all__`."""
        if code.parsed is None or not shows_name(source, self._name):
            return False
        unseen = code.parsed.unseen_bindings
        for helper in _modules_that_give(source, code, unseen.helpers | unseen.decorators):
            if helper.code and _TOUCHES_OTHER_ALL.search(helper.code.kept_text):
                return Unknown(f"{helper.name} may add the name to `__all__` of {source.name}", is_likely_to_work=True)
        return False

    def _unseen(self, holder: FoundModule, code: ModuleCode) -> bool | Unknown:
        if code.parsed is None or code.error:
            return Unknown(f"{holder.shown_file} could not be read")
        unseen = code.parsed.unseen_bindings
        if self._name in unseen.by_functions:
            reason = f"only a function of {holder.name} binds the name, and may not have run"
            return unseen.by_functions[self._name] or Unknown(reason, is_likely_to_work=True)
        if unseen.way_to_bind_any:
            return Unknown(f"{holder.name} may bind any name, by {unseen.way_to_bind_any}", is_likely_to_work=True)
        if replaces_itself(code.hook_text, holder.name):
            return Unknown(f"{holder.name} puts another module in its own place", is_likely_to_work=True)
        if self._name in unseen.strings_for_helpers:
            return Unknown(f"{holder.name} hands the name to a function, which may bind it", is_likely_to_work=True)
        for helper in _modules_that_give(holder, code, unseen.helpers):
            if helper.code and helper.distribution == holder.distribution and b"setattr(" in helper.code.kept_text:
                return Unknown(f"{holder.name} calls {helper.name}, which may bind the name", is_likely_to_work=True)
        for helper in _modules_that_give(holder, code, unseen.helpers | unseen.decorators):
            if helper.code and _writes_to_caller(helper.code.kept_text):
                return Unknown(f"{holder.name} calls {helper.name}, which may bind the name", is_likely_to_work=True)
        return False


def _writes_to_caller(code: bytes) -> bool:
    """Whether code binds names in the module of its caller, or of what it decorates."""
    return (b"setattr(" in code and b"__module__]" in code) or _WRITES_TO_OTHER_MODULE.search(code) is not None


def _modules_that_give(holder: FoundModule, code: ModuleCode, names: set[str]) -> Iterator[FoundModule]:
    """The modules of its own top-level package that a module imports under these names, or takes them from."""
    for action in code.actions:
        module = action.absolute(holder.package) if isinstance(action, Import) else None
        if isinstance(action, Import) and module and top_name(module) == top_name(holder.name):
            for taken in (taken for taken, bound in zip(action.names, action.binds, strict=False) if bound in names):
                routes = (holder.installation.route(name) for name in (f"{module}.{taken}", module))
                yield from islice((route.target for route in routes if route.target), 1)
