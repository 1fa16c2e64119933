"""What worked with a release keeps working, and the files that it wrote open whole. record.py makes the recordings."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.released import observing
from tests.support.acme import plugin
from tests.support.trees import nslint_json, write

RELEASES = sorted(file.parent for file in observing.HERE.glob("*/runs.jsonl"))
# The upgrade step of 0.3.0: beside a rule that was split, `select` and `ignore` name the new one too.
SPLIT_OFF = {"0.1.0": ["empty-wheel", "does-not-build"]}
WITHDRAWN_ATTRIBUTE = "former_rule"  # of a Finding; another upgrade step of 0.3.0
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def read(release, name):
    return json.loads((release / name).read_text(encoding="utf-8"))


def recorded_runs(release):
    return [json.loads(line) for line in (release / "runs.jsonl").read_text(encoding="utf-8").splitlines()]


def recorded_json(release, command):
    return next(run["json"] for run in recorded_runs(release) if run["command"] == command)


def repository(release, tmp_path):
    return observing.lay_out(tmp_path, read(release, "repository.json"))


def keys_and_types(value, path=""):
    """Each key of a document with the type of its value, such as `.findings[].line: int`. Null has no type."""
    found = {path} if value is None else {path, f"{path}: {type(value).__name__}"}
    if isinstance(value, dict):
        for key, item in value.items():
            found |= keys_and_types(item, f"{path}.{key}")
    elif isinstance(value, list) and not path.endswith(".notes"):  # whether there is anything to remark may change
        for item in value:
            found |= keys_and_types(item, f"{path}[]")
    return found


def lost_keys(released, today):
    # GitHub's uploader computes this one itself, and warns of every other value.
    corrected = ".partialFingerprints.primaryLocationLineHash"
    return sorted(key for key in keys_and_types(released) - keys_and_types(today) if corrected not in key)


def values(settings):
    return {key: setting["value"] for key, setting in settings.items()}


def rule_names(release):
    return [rule["name"] for rule in recorded_json(release, "rule --format json")["rules"]]


def test_there_is_a_recording():
    assert RELEASES


@each_release
def test_each_command_has_its_flags(release):
    for command, flags in read(release, "flags.json").items():
        assert set(flags) <= set(observing.flags(sys.executable, command)), command


@each_release
def test_the_recorded_commands_use_every_flag(release):
    used = {word for run in recorded_runs(release) for word in run["command"].split()}
    offered = {flag for flags in read(release, "flags.json").values() for flag in flags}
    assert offered - used == {"-h", "--help"}


@pytest.mark.parametrize(
    ("release", "run"),
    [
        pytest.param(release, run, id=f"{release.name}-{number}-{run['command'].split()[0]}")
        for release in RELEASES
        for number, run in enumerate(recorded_runs(release), start=1)
    ],
)
def test_a_command_keeps_its_exit_status_and_json_keys(release, run, tmp_path):
    today = observing.run_command(sys.executable, repository(release, tmp_path), run["command"])
    assert today["status"] == run["status"], run["command"]
    assert lost_keys(run["json"], today["json"]) == [], run["command"]


@each_release
def test_rule_names_still_select_their_findings(release, tmp_path):
    selecting = [f"--select={name}" for name in (*rule_names(release), *SPLIT_OFF.get(release.name, ()))]
    findings = nslint_json(repository(release, tmp_path), "check", *selecting)["findings"]
    released = recorded_json(release, "check --format json")["findings"]
    assert {finding["path"] for finding in released} <= {finding["path"] for finding in findings}


@each_release
def test_rule_names_still_silence_their_findings(release, tmp_path):
    released = recorded_json(release, "check --format json")["findings"]
    rules = {finding["rule"] for finding in released}.union(SPLIT_OFF.get(release.name, ()))
    ignoring = {f"--ignore={rule}" for rule in rules}
    findings = nslint_json(repository(release, tmp_path), "check", *sorted(ignoring))["findings"]
    assert not {finding["path"] for finding in released} & {finding["path"] for finding in findings}


def assert_takes_the_same_calls(name, released, today):
    def positional(parameters):
        return [parameter["name"] for parameter in parameters if parameter["kind"] != "KEYWORD_ONLY"]

    # A parameter that had to be given may gain a default.
    accepted = [*today, *({**parameter, "default": None} for parameter in today)]
    assert [parameter for parameter in released if parameter not in accepted] == [], name
    assert positional(today)[: len(positional(released))] == positional(released), name
    assert [parameter for parameter in today if parameter not in released and parameter["default"] is None] == [], name


@each_release
def test_the_api_keeps_its_names_arguments_and_attributes(release, tmp_path):
    today = observing.api(sys.executable, repository(release, tmp_path))
    for name, released in read(release, "api.json").items():
        assert set(released["attributes"]) - {WITHDRAWN_ATTRIBUTE} <= set(today["names"][name]["attributes"]), name
        if released["parameters"] is not None:
            kept = [parameter for parameter in released["parameters"] if parameter["name"] != WITHDRAWN_ATTRIBUTE]
            assert_takes_the_same_calls(name, kept, today["names"][name]["parameters"])
    lost = lost_keys(read(release, "api-results.json"), today["results"])
    assert [key for key in lost if WITHDRAWN_ATTRIBUTE not in key] == []


@each_release
def test_every_setting_is_read_as_before(release, tmp_path):
    command = "config --format json --config every-key.toml"
    today = observing.run_command(sys.executable, repository(release, tmp_path), command)["json"]
    assert values(recorded_json(release, command)["settings"]).items() <= values(today["settings"]).items()


@each_release
def test_the_configuration_and_the_baseline_that_it_wrote_open_whole(release, tmp_path):
    root = repository(release, tmp_path)
    for name in ("nslint.toml", "baseline.json"):
        shutil.copyfile(release / name, root / name)
    adopted = read(release, "adopted.json")
    assert values(adopted["settings"]).items() <= values(nslint_json(root, "config")["settings"]).items()

    accepted = {finding["path"] for finding in adopted["report"]["findings"]}
    assert accepted <= {finding["path"] for finding in nslint_json(root, "check")["findings"]}
    # Only a rule that came later may have something to add, and only of another file.
    left = nslint_json(root, "check", "--baseline", "baseline.json")["findings"]
    assert [finding for finding in left if finding["path"] in accepted or finding["rule"] in rule_names(release)] == []

    write(root, plugin("newcomer"))
    left = nslint_json(root, "check", "--baseline", "baseline.json")["findings"]
    assert "acme.newcomer" in {claim["module"] for finding in left for claim in finding["hidden"]}


def test_a_warning_that_0_2_accepted_does_not_cover_a_package_that_fails_since(tmp_path):
    release = Path(__file__).with_name("0.2.0")
    root = write(repository(release, tmp_path), {"site/feeds/src/feeds/__init__.py": "from . import atom\n"})
    for name in ("nslint.toml", "baseline.json"):
        shutil.copyfile(release / name, root / name)
    left = nslint_json(root, "check", "--baseline", "baseline.json")["findings"]
    assert "site/feeds/src/feeds/atom.py" in [finding["path"] for finding in left]
