"""`--baseline` and `--update-baseline`."""

import random

import pytest

from nslint import check
from nslint.gate.baseline import baseline_of, subtract
from tests.support.acme import BROKEN, HEALTHY, STRAY, found, plugin
from tests.support.real import SCALE
from tests.support.trees import commit_all, git, nslint, nslint_json, project, write

BASELINE = ("--baseline", "known.json")
LEVELS = ["acme", "acme/x", "acme/x/y", "acme/z"]
# Every later nslint has to read this.
FORMAT_1 = """\
{
  "nslint-baseline": 1,
  "levels": {
    "acme": {
      "culprits": [
        {"path": "libs/b/src/acme/__init__.py", "severity": "error"}
      ],
      "hidden": [
        {"module": "acme.a", "distribution": "libs/a"},
        {"module": "acme.c", "distribution": "libs/c"}
      ]
    }
  },
  "findings": []
}
"""
FORMAT_2 = FORMAT_1.replace(": 1", ": 2")


def record(root, files, *arguments):
    done = nslint(write(root, files), "check", *BASELINE, "--update-baseline", *arguments)
    assert done.returncode == 0, done.stderr
    return (root / "known.json").read_text(encoding="utf-8")


def new(root):
    return [path for _, _, path in found(root, *BASELINE)]


def with_scripts(*names):
    return plugin("a", tail="[project.scripts]\n" + "".join(f'{name} = "acme.a.{name}:main"\n' for name in names))


def test_write_a_baseline_pass_add_a_stray_file_fail(tmp_path):
    assert record(tmp_path, BROKEN) == FORMAT_2
    done = nslint(tmp_path, "check", *BASELINE, "--strict")
    assert done.returncode == 0
    assert "stale" not in done.stdout
    write(tmp_path, {"libs/c/src/acme/__init__.py": ""})
    assert nslint(tmp_path, "check", *BASELINE).returncode == 1
    assert "libs/c/src/acme/__init__.py" in new(tmp_path)


def test_a_new_victim_of_an_old_culprit_is_new_and_comes_first(tmp_path):
    record(tmp_path, BROKEN)
    [finding] = nslint_json(write(tmp_path, plugin("d")), "check", *BASELINE)["findings"]
    assert (finding["path"], finding["hidden"][0]["module"]) == (STRAY, "acme.d")


def test_a_new_module_in_a_hidden_package_is_not_new(tmp_path):
    record(tmp_path, BROKEN)
    assert new(write(tmp_path, {"libs/a/src/acme/a/more.py": "x = 1\n", STRAY: "# Licence\n\n"})) == []


@pytest.mark.parametrize("fixed", [STRAY, "libs/a/src/acme/__init__.py", "libs/c/src/acme/ext/__init__.py"])
def test_fixing_one_of_several_culprits_reveals_nothing_new(tmp_path, fixed):
    deeper = {f"libs/{name}/src/acme/ext/{name}.py": "x = 1\n" for name in "abcd"}
    strays = dict.fromkeys([STRAY, "libs/a/src/acme/__init__.py", "libs/c/src/acme/ext/__init__.py"], "")
    record(tmp_path, HEALTHY | plugin("d") | deeper | strays)
    (tmp_path / fixed).unlink()
    assert new(tmp_path) == []
    done = nslint(tmp_path, "check", *BASELINE)
    assert "stale" in done.stdout
    assert fixed in done.stdout


@pytest.mark.parametrize("seed", range(20 * SCALE))
def test_at_one_level_removing_a_stray_is_never_news_and_adding_one_always_is(tmp_path, seed):
    dice, strays = random.Random(seed), []
    contested = dice.choice(LEVELS)
    for index, name in enumerate("abcde"):
        levels = dice.sample(LEVELS, 2)
        requires = [other for other in "abcde"[:index] if dice.random() < 0.2]
        write(tmp_path, project(name, {f"{level}/{name}.py": "x = 1" for level in levels}, requires))
        if any(level.startswith(contested) for level in levels) and dice.random() < 0.6:
            strays.append(f"{name}/src/{contested}/__init__.py")
    before = check(write(tmp_path, dict.fromkeys(strays, "")))
    for stray in [finding.path for finding in before.findings if finding.hidden]:
        (tmp_path / stray).unlink()
        after = check(tmp_path)
        assert subtract(after, baseline_of(before), "it").errors == ()
        assert stray in [finding.path for finding in subtract(before, baseline_of(after), "it").findings]
        write(tmp_path, {stray: ""})


def test_another_rule_may_come_to_speak_for_a_culprit(tmp_path):
    record(tmp_path, BROKEN)
    (tmp_path / STRAY).write_text("def run(): ...\n")
    assert [path for _, _, path in found(tmp_path)] == [STRAY]
    assert new(tmp_path) == []


def test_a_warning_that_became_an_error_is_new_but_not_the_reverse(tmp_path):
    milder = {"nslint.toml": 'severity = { stray-init = "warning", broken-entry-point = "warning" }'}
    record(tmp_path, BROKEN | with_scripts("one") | milder)
    assert sorted(new(write(tmp_path, {"nslint.toml": ""}))) == ["libs/a/pyproject.toml", STRAY]
    record(tmp_path, {})
    assert new(write(tmp_path, milder)) == []


def test_findings_without_victims_stay_known_when_lines_move(tmp_path):
    before = record(tmp_path, HEALTHY | with_scripts("one"))
    file = tmp_path / "libs/a/pyproject.toml"
    file.write_text("# a comment\n\n" + file.read_text())
    assert new(tmp_path) == []
    assert record(tmp_path, {}) == before
    for scripts in (["one", "two"], ["two"]):
        assert set(new(write(tmp_path, with_scripts(*scripts)))) == {"libs/a/pyproject.toml"}


def test_each_name_of_a_finding_is_recorded(tmp_path):
    record(tmp_path, HEALTHY | {"libs/a/src/docs.py": "x = 1", "libs/a/src/scripts.py": "x = 1"})
    (tmp_path / "libs/a/src/docs.py").unlink()
    assert new(tmp_path) == []
    assert new(write(tmp_path, {"libs/a/src/tests.py": "x = 1"})) == ["libs/a/pyproject.toml"]


def test_a_narrowed_run_does_not_narrow_the_baseline(tmp_path):
    files = BROKEN | project("other", {"other.py": ""})
    assert record(tmp_path, files, "--only", "other") == FORMAT_2
    assert "stale" not in nslint(tmp_path, "check", *BASELINE, "--only", "other").stdout
    assert "stale" not in nslint(tmp_path, "check", *BASELINE, "--select", "undetermined").stdout


def test_a_path_in_the_file_starts_at_the_root(tmp_path):
    write(tmp_path / "root", BROKEN | {"nslint.toml": 'baseline = "known.json"'})
    assert nslint(tmp_path, "check", "root", "--update-baseline").returncode == 0
    assert (tmp_path / "root/known.json").read_text() == FORMAT_2
    assert found(tmp_path, "root") == []


def test_a_configured_baseline_is_not_written_outside_the_repository(tmp_path):
    write(tmp_path / "root", BROKEN | {"nslint.toml": 'baseline = "../known.json"'})
    assert nslint(tmp_path / "root", "check", "--update-baseline").returncode == 2
    assert not (tmp_path / "known.json").exists()


def test_a_commit_is_judged_by_the_baseline_that_it_holds(tmp_path):
    record(commit_all(write(tmp_path, HEALTHY)), {})
    commit_all(tmp_path)
    record(tmp_path, BROKEN)
    git(tmp_path, "add", STRAY)
    assert nslint(tmp_path, "check", *BASELINE, "--staged").returncode == 1
    git(tmp_path, "add", "known.json")
    assert nslint(tmp_path, "check", *BASELINE, "--staged").returncode == 0


@pytest.mark.parametrize(
    ("settings_file", "text", "where"),
    [("nslint.toml", None, "at the top of"), ("pyproject.toml", "[tool.nslint]\n", "under [tool.nslint] in")],
)
def test_doing_what_update_baseline_says_lets_the_hook_pass(tmp_path, settings_file, text, where):
    commit_all(write(tmp_path, BROKEN | ({settings_file: text} if text else {})))
    assert nslint(tmp_path, "check", *BASELINE, "--update-baseline").stdout.splitlines()[1:] == [
        f'For the hook and CI to use it, put `baseline = "known.json"` {where} {settings_file}.',
        f"Commit known.json and {settings_file}: the hook and CI see only what git has.",
    ]
    write(tmp_path, {settings_file: f'{text or ""}baseline = "known.json"'})
    assert nslint(tmp_path, "check", "--staged").returncode == 1
    git(tmp_path, "add", "known.json", settings_file)
    assert nslint(tmp_path, "check", "--staged").returncode == 0
    write(commit_all(tmp_path), plugin("d"))
    assert "\nCommit known.json: " in nslint(tmp_path, "check", "--update-baseline").stdout


def test_update_baseline_says_when_git_ignores_the_file(tmp_path):
    commit_all(write(tmp_path, BROKEN | {".gitignore": "*.json", "nslint.toml": 'baseline = "known.json"'}))
    assert "Git ignores known.json" in nslint(tmp_path, "check", "--update-baseline").stdout


def test_rival_files_that_set_a_version_can_go_one_by_one(tmp_path):
    rivals = {f"libs/{name}/src/acme/__init__.py": f"__version__ = {name!r}\n" for name in "abc"}
    record(tmp_path, HEALTHY | rivals)
    for rival in rivals:
        (tmp_path / rival).unlink()
        assert new(tmp_path) == []


def test_as_windows_saves_it(tmp_path):
    assert new(write(tmp_path, BROKEN | {"known.json": FORMAT_1.replace("\n", "\r\n").encode("utf-8-sig")})) == []


@pytest.mark.parametrize(
    ("text", "complaint", "can_be_updated"),
    [
        (None, "there is no such baseline", True),
        ("", "it is not valid JSON", True),
        (FORMAT_1.encode("utf-16"), "the file is not UTF-8 text", False),
        (FORMAT_1.replace('  "levels', '<<<<<<< ours\n  "levels'), "it holds a merge conflict", True),
        (FORMAT_1[:100], "it is not valid JSON", False),
        ('{"nslint-baseline": ' + "[" * 100_000, "it is not valid JSON", False),
        ("[project]\nname = 'precious'", "this is not a baseline", False),
        (FORMAT_1.replace(": 1", ": 3"), "Upgrade nslint", False),
        (FORMAT_1.replace('"error"', '"fatal"'), "must be error or warning", False),
        (FORMAT_1.replace('"libs/a"', "1"), '"hidden" must be a list of objects', False),
    ],
    ids=["missing", "empty", "utf-16", "conflict", "cut", "deep", "foreign", "newer", "severity", "type"],
)
def test_a_file_that_cannot_be_used_is_a_clear_error(tmp_path, text, complaint, can_be_updated):
    done = nslint(write(tmp_path, BROKEN | ({} if text is None else {"known.json": text})), "check", *BASELINE)
    assert done.returncode == 2
    assert "known.json" in done.stderr
    assert complaint in done.stderr
    nslint(tmp_path, "check", *BASELINE, "--update-baseline")
    expected = FORMAT_2 if can_be_updated else text
    assert (tmp_path / "known.json").read_bytes() == (expected if isinstance(expected, bytes) else expected.encode())


def test_a_sparse_checkout_calls_nothing_stale_and_writes_a_baseline_only_from_the_index(tmp_path):
    record(tmp_path, BROKEN)
    git(commit_all(tmp_path), "sparse-checkout", "set", "libs/a", "libs/c")
    assert "stale" not in nslint(tmp_path, "check", *BASELINE).stdout
    done = nslint(tmp_path, "check", *BASELINE, "--update-baseline")
    assert (done.returncode, "sparse checkout lacks libs/b/" in done.stderr) == (2, True)
    assert record(tmp_path, {}, "--staged") == FORMAT_2


def test_mending_a_culprit_may_uncover_a_file_that_was_there_but_not_a_new_one(tmp_path):
    inner = "libs/b/src/acme/ext/__init__.py"
    deeper = {f"libs/{name}/src/acme/ext/{name}.py": "x = 1\n" for name in "abc"}
    record(tmp_path, BROKEN | deeper | {inner: ""})
    (tmp_path / STRAY).unlink()
    assert new(tmp_path) == []
    (tmp_path / inner).rename(tmp_path / inner.replace("libs/b", "libs/c"))
    assert new(tmp_path) == [inner.replace("libs/b", "libs/c")]
