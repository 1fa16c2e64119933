import pytest

from nslint_rules import RULES
from tests.reports.support import CODE
from tests.support.trees import EXTEND_PATH, nslint, nslint_json, project, write


@pytest.fixture
def root(tmp_path):
    sources = {"acme/__init__.py": EXTEND_PATH, "acme/a/__init__.py": CODE, "acme/a/data.txt": "", "tool.py": CODE}
    return write(tmp_path, project("a", sources, ["outside>=1"]) | project("examples/one", {"one.py": CODE}))


def test_json_lists_importable_files_and_what_was_set_aside(root):
    kept, aside = nslint_json(root, "list")["distributions"]

    assert (kept["name"], kept["path"], kept["backend"], kept["editable"]) == ("a", "a", "hatchling", "path")
    assert kept["files"] == {file: f"a/src/{file}" for file in ("acme/__init__.py", "acme/a/__init__.py", "tool.py")}
    assert (kept["requires"], kept["set_aside"]) == (["outside>=1"], None)
    assert "examples" in aside["set_aside"]
    assert aside["files"] == {"one.py": "examples/one/src/one.py"}


def test_text_lists_a_row_each_and_why_one_was_set_aside(root):
    lines = [" ".join(line.split()) for line in nslint(root, "list").stdout.splitlines()]

    assert lines[1] == "a hatchling acme.a and tool a library: it is set up to be built"
    assert f"examples/one {nslint_json(root, 'list')['distributions'][1]['set_aside']}" in lines
    assert lines[-1].startswith("1 distribution, and 1 not checked")
    assert "from a/src/tool.py" in nslint(root, "list", "--verbose").stdout


def test_rule_lists_every_rule(tmp_path):
    lines = nslint(tmp_path, "rule").stdout.splitlines()

    assert [line.split()[0] for line in lines[: len(RULES)]] == list(RULES)
    assert [line.split()[0] for line in lines if line.endswith("(opt-in)")] == ["missing-init"]
    assert [rule["name"] for rule in nslint_json(tmp_path, "rule")["rules"]] == list(RULES)


def test_rule_prints_a_page_plain_or_painted(tmp_path):
    page = RULES["stray-init"].page()
    painted = nslint(tmp_path, "rule", "stray-init", "--color", "always").stdout

    assert nslint(tmp_path, "rule", "stray-init").stdout == page == nslint_json(tmp_path, "rule", "stray-init")["page"]
    assert "\x1b[" in painted
    assert "```" not in painted
