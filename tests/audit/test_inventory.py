import json

import pytest

from tests.audit.support import findings, summary
from tests.support.trees import nslint, write

FILES = {"core/src/ns/__init__.py": "", "core/src/ns/core.py": "", "tax/ns/tax.py": "", "tax/ns/draft.py": ""}
CORE = {"name": "core", "path": "core", "source_roots": ["core/src"]}
TAX = {"name": "tax", "source_roots": ["./tax/"], "requires": ["core"], "files": ["tax\\ns\\tax.py"]}


def inventory(*entries):
    return json.dumps({"distributions": entries})


def test_a_stray_file_among_source_roots(tmp_path):
    write(tmp_path, FILES | {"targets.json": "\ufeff" + inventory(CORE, TAX)})
    [found] = findings(tmp_path, "--inventory", "targets.json")
    assert (found["rule"], found["severity"], found["path"]) == ("stray-init", "error", "core/src/ns/__init__.py")
    [claim] = found["hidden"]
    assert (claim["module"], sorted(claim["install"])) == ("ns.tax", [["path", "core"], ["path", "tax"]])


def test_a_root_inside_another_keeps_its_files(tmp_path):
    text = inventory({"name": "all", "source_roots": ["."]}, {"name": "inner", "source_roots": ["inner"]})
    done = nslint(
        write(tmp_path, {"a.py": "", "inner/b.py": ""}), "list", "--inventory", "-", "--format", "json", stdin=text
    )
    listed = {record["name"]: record["files"] for record in json.loads(done.stdout)["distributions"]}
    assert listed == {"all": {"a.py": "a.py"}, "inner": {"b.py": "inner/b.py"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"distributions": [}', "targets.json:2: the inventory is not valid JSON"),
        ("[" * 100_000, "too deeply nested"),
        ("[]", 'no list of "distributions"'),
        (inventory(CORE, 1), "distributions[1]: it must be an object"),
        (inventory(CORE, CORE), "distributions[1] (core): an earlier entry"),
        (inventory({"source_roots": ["tax"]}), '"name" must be'),
        (inventory(CORE | {"roots": []}), "the key 'roots' is unknown"),
        (inventory(CORE | {"source_roots": "tax"}), "must be a list of strings"),
        (inventory(CORE | {"source_roots": ["absent"]}), "'absent' is not a folder"),
        (inventory(CORE | {"source_roots": ["../tax"]}), "inside it"),
        (inventory(CORE | {"files": ["tax/ns/tax.py"]}), "in none of its source roots"),
    ],
    ids=lambda value: value[:40],
)
def test_a_broken_inventory_is_refused_by_entry(tmp_path, text, cause):
    done = nslint(write(tmp_path, FILES | {"targets.json": text}), "check", "--inventory", "targets.json")
    assert done.returncode == 2
    assert "targets.json" in done.stderr
    assert cause in done.stderr


def test_a_requirements_file_does_not_install_what_an_inventory_lists(tmp_path):
    entries = [{"name": name, "path": name, "source_roots": [f"{name}/src"]} for name in "ab"]
    files = {"a/src/acme/__init__.py": "", "a/src/acme/a.py": "", "b/src/acme/b.py": ""}
    files |= {"requirements.txt": "-e ./a\nb\n", "inventory.json": json.dumps({"distributions": entries})}
    found = summary(write(tmp_path, files), "--inventory", "inventory.json")
    assert found == [("stray-init", "error", "a/src/acme/__init__.py")]
