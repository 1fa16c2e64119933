"""The recorded real installs in tests/conformance."""

import json
from pathlib import Path

CASES = [
    json.loads(line)
    for file in sorted((Path(__file__).parents[1] / "conformance").glob("*.jsonl"))
    for line in file.read_text(encoding="utf-8").splitlines()
]
