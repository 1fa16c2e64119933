"""The kinds of value that an option takes. Each checks a value, and describes itself as JSON Schema."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from nslint.files.toml_lines import Keys as Keys
from nslint.model.paths import ROOT, join, leaves_tree
from nslint.model.spelling import suggestion

Schema = dict[str, Any]

_TRUTH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


class Invalid(Exception):
    """What is wrong with the value at `keys`. The caller knows the file, variable or flag that it came from."""

    def __init__(self, keys: Keys, complaint: str, hint: str = "") -> None:
        self.keys = keys
        self.complaint = complaint
        self.hint = hint


class Kind:
    allowed: str  # completes "must be ..."

    def check(self, value: Any, keys: Keys) -> Any:
        """The value in its normal form, or Invalid."""
        raise NotImplementedError

    def schema(self) -> Schema:
        raise NotImplementedError

    def from_text(self, text: str) -> Any:
        """The value that a variable or a flag spells this way."""
        return text

    def refusal(self, value: Any, keys: Keys) -> Invalid:
        if isinstance(value, (dict, list)):
            shown = "a table" if isinstance(value, dict) else "a list"
        else:
            shown = repr(value) if isinstance(value, str) else str(value).lower()
        return Invalid(keys, f"must be {self.allowed}, not {shown}")


class Option(NamedTuple):
    kind: Kind
    description: str
    default: Any = None
    required: bool = False


class Switch(Kind):
    allowed = "true or false"

    def check(self, value: Any, keys: Keys) -> bool:
        if not isinstance(value, bool):
            raise self.refusal(value, keys)
        return value

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def from_text(self, text: str) -> Any:
        return _TRUTH.get(text.lower(), text)


class Text(Kind):
    def __init__(self, allowed: str, pattern: str = r"\S") -> None:
        self.allowed = allowed
        self._pattern = pattern

    def check(self, value: Any, keys: Keys) -> str:
        if not isinstance(value, str) or "\0" in value or not re.search(self._pattern, value):
            raise self.refusal(value, keys)
        return value

    def schema(self) -> Schema:
        return {"type": "string"} | ({"pattern": self._pattern} if self._pattern else {})


class Inside(Text):
    """A path or a glob that stays inside the repository. `.\\libs\\a\\` is `libs/a`."""

    def check(self, value: Any, keys: Keys) -> str:
        path = join(ROOT, super().check(value, keys).replace("\\", "/"))
        if leaves_tree(path):
            raise Invalid(keys, f"must be a relative path that stays inside the repository, not {value!r}")
        return path


class Pattern(Text):
    """A pattern as in `.gitignore`."""

    def check(self, value: Any, keys: Keys) -> str:
        pattern = super().check(value, keys)
        if any(character in pattern for character in "!\\["):  # others cannot be wrong, and pathspec is slow to import
            from pathspec import GitIgnoreSpec

            try:
                GitIgnoreSpec.from_lines([pattern])
            except (ValueError, re.error):
                raise self.refusal(value, keys) from None
        if re.search(r"\\\w", pattern):
            raise Invalid(keys, f"must separate folders with /, also on Windows: {pattern!r}")
        return pattern


class Choice(Kind):
    def __init__(self, choices: Collection[str]) -> None:
        self._choices = choices
        self.allowed = f"one of {', '.join(choices)}"

    def check(self, value: Any, keys: Keys) -> str:
        if not isinstance(value, str):
            raise self.refusal(value, keys)
        if value not in self._choices:
            raise Invalid(keys, f"cannot be {value!r}{suggestion(value, self._choices)}", f"It must be {self.allowed}.")
        return value

    def schema(self) -> Schema:
        return {"enum": list(self._choices)}


class ListOf(Kind):
    def __init__(self, item: Kind, items: str) -> None:
        self._item = item
        self.allowed = f"a list of {items}"

    def check(self, value: Any, keys: Keys) -> list[Any]:
        if not isinstance(value, (list, tuple)):
            raise self.refusal(value, keys)
        return [self._item.check(item, (*keys, index)) for index, item in enumerate(value)]

    def schema(self) -> Schema:
        return {"type": "array", "items": self._item.schema()}

    def from_text(self, text: str) -> Any:
        return [item for part in text.split(",") if (item := part.strip())]


class TableOf(Kind):
    """A table whose keys the user chooses."""

    def __init__(self, key: Kind, item: Kind, allowed: str) -> None:
        self._key = key
        self._item = item
        self.allowed = allowed

    def check(self, value: Any, keys: Keys) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise self.refusal(value, keys)
        checked = {}
        for written, item in value.items():
            try:
                key = self._key.check(written, (*keys, written))
            except Invalid as fault:
                raise Invalid(fault.keys, f"is not a valid key: it {fault.complaint}", fault.hint) from None
            if key in checked:
                raise Invalid((*keys, written), f"repeats {key!r}")
            checked[key] = self._item.check(item, (*keys, written))
        return checked

    def schema(self) -> Schema:
        return {"type": "object", "propertyNames": self._key.schema(), "additionalProperties": self._item.schema()}


class Record(Kind):
    """A table whose keys are fixed."""

    def __init__(self, options: Mapping[str, Option]) -> None:
        self.options = options
        self._required = [key for key, option in options.items() if option.required]
        self.allowed = f"a table with the keys {', '.join(options)}"

    def check(self, value: Any, keys: Keys) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise self.refusal(value, keys)
        for key, item in value.items():
            if key not in self.options:
                advice = suggestion(key, self.options)
                if not advice and len(keys) > 1 and isinstance(item, Mapping):
                    advice = f'; a name with dots needs quotes: "{keys[-1]}.{key}"'
                raise Invalid(
                    (*keys, key), f"is not a setting{advice}", f"The keys here are {', '.join(self.options)}."
                )
        for key in self._required:
            if key not in value:
                raise Invalid(keys, f"lacks the key {key}, which must be {self.options[key].kind.allowed}")
        return {key: self.options[key].kind.check(item, (*keys, key)) for key, item in value.items()}

    def schema(self) -> Schema:
        properties = {
            key: {"description": option.description}
            | option.kind.schema()
            | ({} if option.default is None else {"default": option.default})
            for key, option in self.options.items()
        }
        required = {"required": self._required} if self._required else {}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}
