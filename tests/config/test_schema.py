"""The committed schema, the parser and the manual agree."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import tomli
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from nslint.config import load_configuration
from nslint.config.schema import render_schema
from nslint.config.show import render_configuration
from nslint.files.tree import memory_tree
from nslint.model.errors import FileError
from nslint_rules import RULES
from tests.support.real import SCALE

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads(render_schema(RULES))
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
MANUAL = "".join(page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/*.md")))


def load(name, text):
    return load_configuration(memory_tree({name: text.encode()}), RULES, (), {}, {})


def test_the_committed_schema_is_current():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    committed = json.loads((ROOT / "nslint.schema.json").read_text(encoding="utf-8"))
    assert committed == SCHEMA, "run: nslint config --schema > nslint.schema.json"


def keys_of(schema):
    for key, inner in schema.get("properties", {}).items():
        yield key
        yield from keys_of(inner)
    for holder in ("items", "additionalProperties"):
        if inner := schema.get(holder):
            yield from keys_of(inner)


def test_the_manual_names_every_key_and_its_examples_are_valid():
    assert [key for key in keys_of(SCHEMA) if f"`{key}`" not in MANUAL] == []
    examples = re.findall(r"```toml\n(\[+tool\.nslint.*?)```", MANUAL, re.DOTALL)
    assert examples
    for example in examples:
        VALIDATOR.validate(tomli.loads(example)["tool"]["nslint"])
        assert load("pyproject.toml", example).source


@pytest.mark.parametrize("key", ["é", "a\\n", 'a"b'])
def test_config_prints_odd_keys_as_toml(key):
    configuration = load("nslint.toml", f"[environments.'{key}']")
    assert [*load("nslint.toml", render_configuration(configuration, "text")).settings.environments] == [key]


WORDS = st.sampled_from(["acme", "acme.ext", "é", "a b", "", "3.12", "libs/*", "../x", "[z-a]", "{", "\n"])
JUNK = st.recursive(WORDS | st.booleans() | st.integers(0, 3), lambda inner: st.lists(inner, max_size=2), max_leaves=3)


def values_near(schema):
    """Mostly what the schema describes, with a slip here and there."""
    if "enum" in schema:
        fitting = st.sampled_from(schema["enum"])
    elif "properties" in schema:
        inner = {key: values_near(described) for key, described in schema["properties"].items()}
        fitting = st.fixed_dictionaries({key: inner.pop(key) for key in schema.get("required", ())}, optional=inner)
    elif schema["type"] == "object":
        keys = values_near(schema["propertyNames"]).map(str)
        fitting = st.dictionaries(keys, values_near(schema["additionalProperties"]), max_size=2)
    elif schema["type"] == "array":
        fitting = st.lists(values_near(schema["items"]), max_size=2)
    else:
        fitting = st.booleans() if schema["type"] == "boolean" else WORDS
    return st.integers(0, 9).flatmap(lambda dice: JUNK if dice == 9 else fitting)


@settings(max_examples=300 * SCALE, derandomize=True, deadline=None, database=None)
@given(
    st.one_of([st.fixed_dictionaries({key: values_near(described)}) for key, described in SCHEMA["properties"].items()])
)
def test_an_editor_accepts_whatever_nslint_accepts_and_config_prints_it_back(values):
    text = tomlkit.dumps(values)
    try:
        configuration = load("nslint.toml", text)
    except FileError as error:
        assert 1 <= error.line <= text.count("\n")
        return
    VALIDATOR.validate(values)
    printed = load("nslint.toml", render_configuration(configuration, "text"))
    assert printed.settings == configuration.settings
