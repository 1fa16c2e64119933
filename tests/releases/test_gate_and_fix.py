"""`--since`, baselines, ignores and `--fix` for the findings about releases."""

import pytest

from tests.releases.support import commit, findings, member, said, with_plugin
from tests.support.trees import nslint, nslint_json, write

NEEDS_B = "from acme.core import B"
PROJECT = "web/pyproject.toml"


def test_since_reports_only_what_the_branch_adds(root):
    with_plugin(root, NEEDS_B)
    with_plugin(root, f"# a comment\n{NEEDS_B}")
    assert said(root, "--since", "HEAD^") == []
    with_plugin(root, f"{NEEDS_B}, C")
    [finding] = findings(root, "--since", "HEAD^")
    assert finding["notes"][0] == f"Not in HEAD^: acme.core.C in {PROJECT}."
    assert said(root, "--since", "HEAD^", "--no-releases") == []


def test_a_baseline_keeps_them_through_a_plain_check(root):
    write(with_plugin(root, NEEDS_B), {"nslint.toml": 'baseline = "known.json"\nstrict = true\n'})
    assert nslint(root, "check", "--releases", "--update-baseline").returncode == 0
    assert "stale" not in nslint(root, "check").stdout
    assert nslint(root, "check", "--update-baseline").returncode == 0
    assert nslint(root, "check", "--releases").returncode == 0
    write(root, member("web", "0.1", f"{NEEDS_B}, C", ["acme-core>=1.0"]))
    assert nslint(root, "check", "--releases").returncode == 1
    write(root, member("web", "0.1", NEEDS_B, ["acme-core>=1.1"]))
    assert "stale" in nslint(root, "check", "--releases").stdout


def test_an_ignore_covers_them_and_is_not_unused_in_a_plain_check(root):
    ignore = f'[[ignore-findings]]\nrule = "bound-too-low"\npath = "{PROJECT}"\nreason = "Nobody has 1.0."\n'
    write(with_plugin(root, NEEDS_B), {"nslint.toml": ignore})
    assert nslint_json(root, "check")["findings"] == nslint_json(root, "check", "--releases")["findings"] == []


def test_the_setting_and_its_variable(root):
    assert nslint(with_plugin(root, NEEDS_B), "check", NSLINT_RELEASES="true").returncode == 1
    write(root, {"nslint.toml": "releases = true"})
    assert [nslint(root, "check", *flags).returncode for flags in ([], ["--no-releases"])] == [1, 0]


POETRY = (
    '[build-system]\nrequires = ["poetry-core"]\nbuild-backend = "poetry.core.masonry.api"\n[tool.poetry]\n'
    'name = "acme-web"\nversion = "1.0"\npackages = [{ include = "acme", from = "src" }]\n[tool.poetry.dependencies]\n'
)
HATCH = member("web", "1.0")[PROJECT].partition("dependencies")[0]
REWRITES = [
    (HATCH + "dependencies = [\n  # was acme-core>=1.0\n  '%s',  # why\n]\n", "acme-core>=1.0", "acme-core>=1.1"),
    (HATCH + 'dependencies = ["%s; os_name != \\"java\\""]', "Acme_Core[x] >= 1.0, <2", "Acme_Core[x] >= 1.1, <2"),
    (HATCH + 'dependencies = ["%s"]', "acme-core (<2,>0.9,!=1.2)", "acme-core (<2,>=1.1,!=1.2)"),
    (HATCH + 'dependencies = ["%s"]', "acme-core~=1.0", "acme-core~=1.1"),
    (HATCH + 'dependencies = ["%s"]', "acme-core==1.*", "acme-core>=1.1,<2"),
    (HATCH + 'dependencies = ["%s"]', "acme-core<2", "acme-core>=1.1,<2"),
    ("\ufeff" + HATCH.replace("\n", "\r\n") + 'dependencies = ["%s"]\r\n', "acme-core", "acme-core>=1.1"),
    (POETRY + 'other = "^1.0"\nacme-core = "%s"\n', "^1.0", "^1.1"),
    (POETRY + 'acme-core = { version = "%s", extras = ["x"] }\n', ">=1.0 <2", ">=1.1,<2"),
]


@pytest.mark.parametrize(("text", "old", "new"), REWRITES, ids=[old for _, old, _ in REWRITES])
def test_the_fix_changes_the_bound_and_nothing_else(root, text, old, new):
    write(root, member("web", "1.0", NEEDS_B) | {PROJECT: text % old})
    done = nslint(root, "check", "--releases", "--fix", "--select", "bound-too-low")
    assert (done.returncode, done.stdout) == (0, "No problems found in 2 distributions.\n")
    assert (root / PROJECT).read_bytes().decode() == text % new


def test_the_fix_does_not_go_past_an_upper_bound(root):
    before = (with_plugin(root, "from acme.core import C", ["acme-core>=1.0,<1.2"]) / PROJECT).read_text()
    done = nslint(root, "check", "--releases", "--fix")
    assert "fix: write `acme-core>=1.2` in web/pyproject.toml\n" in done.stdout
    assert (done.returncode, (root / PROJECT).read_text()) == (1, before)


@pytest.mark.parametrize(
    ("lock", "text", "command"),
    [
        ("web/poetry.lock", "", "poetry lock"),
        ("uv.lock", 'requires-dist = [{ name = "acme-core", specifier = ">=1.0" }]', "uv lock"),
        ("uv.lock", 'requires-dist = [{ name = "acme-core", editable = "core" }]', None),
    ],
)
def test_the_fix_names_a_lock_file_that_it_outdates(root, lock, text, command):
    commit(root, member("core", "1.3", "B = 1") | member("web", "0.1", NEEDS_B, ["acme-core>=1.0"]) | {lock: text})
    told = nslint(root, "check", "--releases", "--fix").stderr
    assert (f"{lock}, which needs renewing with `{command}`" in told) if command else ("renewing" not in told)
