"""Which value wins: a flag, then an `NSLINT_*` variable, then the file, then the default."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from nslint.config.option_types import Invalid, Kind, Record
from nslint.config.source import Source
from nslint.model.errors import NslintError

_ONLY_IN_FILES = ("severity", "ignore-findings", "namespaces", "distributions", "environments")


class Layer(IntEnum):
    DEFAULT = 0
    FILE = 1
    VARIABLE = 2
    FLAG = 3


class EffectiveValue(NamedTuple):
    value: Any  # as TOML would give it; None where nothing is set
    layer: Layer
    origin: str  # the flag, variable or file


def layered_values(
    options: Record, source: Source | None, flags: Mapping[str, Any], environ: Mapping[str, str]
) -> dict[str, EffectiveValue]:
    """Return the winning value of each option. Every layer is checked, even where another overrides it."""
    values = {key: EffectiveValue(option.default, Layer.DEFAULT, "default") for key, option in options.options.items()}
    if source:
        try:
            in_file = options.check(source.table.values, ())
        except Invalid as fault:
            raise source.error(fault) from None
        values |= {key: EffectiveValue(value, Layer.FILE, source.table.path) for key, value in in_file.items()}
    for key, option in options.options.items():
        variable = "NSLINT_" + key.upper().replace("-", "_")
        if text := environ.get(variable, "").strip():
            if key in _ONLY_IN_FILES:
                raise NslintError(f"{variable}: {key} can be set only in the configuration file")
            values[key] = _given(option.kind, text, Layer.VARIABLE, variable)
    for key, given in flags.items():
        if key in ("select", "extend-select", "ignore") and not isinstance(given, str):
            given = ",".join(given)  # a repeated flag may hold several rules each time
        values[key] = _given(options.options[key].kind, given, Layer.FLAG, f"--{key}")
    return values


def _given(kind: Kind, given: Any, layer: Layer, origin: str) -> EffectiveValue:
    try:
        return EffectiveValue(kind.check(kind.from_text(given) if isinstance(given, str) else given, ()), layer, origin)
    except Invalid as fault:
        raise NslintError(f"{origin} {fault.complaint}", fault.hint) from None
