"""The JSON Schema of the configuration, for editors."""

from __future__ import annotations

import json
from collections.abc import Collection

from nslint.config.options import options_for


def render_schema(rule_names: Collection[str]) -> str:
    heading = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "nslint",
        "description": "nslint.toml, or the [tool.nslint] table of pyproject.toml.",
    }
    return json.dumps(heading | options_for(rule_names).schema(), indent=2) + "\n"
