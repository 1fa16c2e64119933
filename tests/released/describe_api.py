"""Print, as JSON, the public API of the nslint that this Python imports. Run it in the scenario's repository."""

import dataclasses
import inspect
import json
from collections.abc import Mapping

import nslint


def parameters(function):
    """How each parameter may be passed, and its default. None for a constructor that is not for callers."""
    if inspect.isclass(function) and not (dataclasses.is_dataclass(function) or hasattr(function, "_fields")):
        return None
    found = inspect.signature(function).parameters.values()
    if any(parameter.name.startswith("_") for parameter in found):
        return None
    return [
        {
            "name": parameter.name,
            "kind": parameter.kind.name,
            "default": None if parameter.default is parameter.empty else repr(parameter.default),
        }
        for parameter in found
    ]


def attributes(cls):
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    inherited = {*dir(Exception), *dir(tuple)}  # these vary with the Python version
    return sorted(name for name in {*fields, *dir(cls)} - inherited if not name.startswith("_"))


def describe(value):
    if inspect.isclass(value):
        return {"parameters": parameters(value), "attributes": attributes(value)}
    return {"parameters": parameters(value) if inspect.isfunction(value) else None, "attributes": []}


def as_json(value):
    """A result with each of its public attributes read."""
    if dataclasses.is_dataclass(value):
        read = {name: getattr(value, name) for name in attributes(type(value))}
        return {name: as_json(attribute) for name, attribute in read.items() if not callable(attribute)}
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [as_json(item) for item in value]
    return value


def results():
    report = nslint.check(".", select=["stray-init", "skipped-init-code"], only=["libs/a", "media/*"])
    claim = report.errors[0].hidden[0]
    return {
        "check": report,
        "explain": nslint.explain(claim.module, install=[tuple(step) for step in claim.install]),
        "list_distributions": nslint.list_distributions("."),
    }


if __name__ == "__main__":
    names = {name: describe(getattr(nslint, name)) for name in nslint.__all__}
    print(json.dumps({"names": names, "results": as_json(results())}))
