"""What the next release does to those that are out."""

import pytest

from tests.releases.support import commit, findings, member, said
from tests.support.trees import git

DROPPED = "acme-core no longer has acme.core.old, which the released acme-web 1.0 imports"


def before_rename(requires="acme-core>=1.0", code="from acme.core import old"):
    return member("core", "1.0", "old = 1") | member("web", "1.0", code, [requires])


def after_rename(version="1.1"):
    return member("core", version, "new = 1") | member("web", "1.1", "from acme.core import new", ["acme-core>1.0"])


RENAMES = {
    "an open requirement": (before_rename(), "1.1", "error"),
    "a version that is not raised yet": (before_rename("acme-core~=1.0"), "1.0", "error"),
    "a cap below the version to come": (before_rename("acme-core~=1.0"), "2.0", None),
    "a pin": (before_rename("acme-core==1.0"), "1.0", None),
    "a function": (before_rename(code="def f():\n    from acme.core import old\n"), "1.1", "warning"),
    "a guard": (
        before_rename(code="try:\n    from acme.core import old\nexcept ImportError:\n    pass\n"),
        "1.1",
        None,
    ),
    "a name that was never there": (before_rename(code="from acme.core import older"), "1.1", None),
}


@pytest.mark.parametrize(("released", "version", "severity"), RENAMES.values(), ids=RENAMES)
def test_a_rename(tmp_path, released, version, severity):
    commit(commit(tmp_path, released, "v1.0"), after_rename(version))
    assert said(tmp_path, "--releases", "--ignore", "unmet-requirement") == [(severity, DROPPED)] * bool(severity)


def test_each_release_changes_what_is_left_to_do(tmp_path):
    commit(commit(tmp_path, before_rename(), "v1.0"), after_rename(), "core-v1.1")
    [finding] = findings(tmp_path)
    assert (finding["severity"], finding["fix"]) == ("warning", "release acme-web, whose source no longer needs it")
    git(tmp_path, "tag", "web-v1.1")
    assert said(tmp_path) == []


def test_without_tags_only_the_branch_shows_which_version_is_the_last(tmp_path):
    commit(commit(tmp_path, before_rename()), after_rename())
    assert said(tmp_path) == [("warning", DROPPED)]
    assert said(tmp_path, "--since", "HEAD^") == [("error", DROPPED)]


def test_a_large_repository_is_screened_on_a_second_core_with_the_same_result(tmp_path):
    others = {path: text for number in range(100) for path, text in member(f"p{number}", "1.0").items()}
    commit(commit(tmp_path, before_rename() | others, "v1.0"), after_rename() | others)
    assert said(tmp_path) == [("error", DROPPED)]


def test_a_top_level_package_that_is_gone(tmp_path):
    old = member("core", "1.0") | member("web", "1.0", "import acme.tax.rates", ["acme-core>=1.0", "requests"])
    commit(tmp_path, old | {"core/src/acme/tax/rates.py": ""}, "v1.0")
    commit(tmp_path, member("core", "1.1") | member("web", "1.1", requires=["acme-core>=1.0"]))
    assert said(tmp_path) == [("error", DROPPED.replace("acme.core.old", "acme.tax.rates"))]


def test_a_branch_has_not_dropped_what_came_after_it_began(tmp_path):
    start = member("core", "1.0") | member("web", "1.0", requires=["acme-core>=1.0"])
    git(commit(tmp_path, start, "v1.0"), "branch", "work")
    commit(
        tmp_path, member("core", "1.0", "old = 1") | member("web", "1.1", "from acme.core import old", ["acme-core"])
    )
    git(tmp_path, "tag", "web-v1.1")
    git(tmp_path, "checkout", "-q", "work")
    commit(tmp_path, member("core", "1.2", "X = 1") | member("web", "1.2", requires=["acme-core>=1.0"]))
    assert said(tmp_path) == []


def test_a_split_is_reported_at_its_own_tag_and_no_longer(tmp_path):
    commit(tmp_path, member("core", "1.0") | {"core/src/acme/tax/__init__.py": "RATE = 1"}, "v1.0")
    split = member("core", "1.1", requires=["acme-tax>=1.1"]) | member("tax", "1.1", "RATE = 1")
    assert [finding["rule"] for finding in findings(commit(tmp_path, split, "v1.1"))] == ["moved-module"]
    assert findings(commit(tmp_path, split)) == []


def test_the_harm_may_begin_a_release_after_the_split(tmp_path):
    commit(tmp_path, member("core", "1.0") | {"core/src/acme/tax/__init__.py": "RATE = 1"}, "v1.0")
    commit(tmp_path, member("core", "1.1") | member("tax", "1.1", "RATE = 1", ["acme-core>=1.1"]), "v1.1")
    commit(tmp_path, member("core", "1.2", requires=["acme-tax>=1.1"]) | member("tax", "1.2", "RATE = 1"))
    [finding] = findings(tmp_path)
    assert finding["severity"] == "error"
    assert finding["notes"][0].startswith("acme-core 1.0 (the tag v1.0) ships the same files.")


def test_a_tag_is_not_the_last_release_if_versions_have_followed_it(tmp_path):
    for number, tags in (1, ["v1.0b1"]), (2, []), (3, []):
        old = member("core", f"1.0b{number}", "old = 1" if tags else "")
        commit(
            tmp_path,
            old | member("web", f"1.0b{number}", "from acme.core import old" * len(tags), ["acme-core"]),
            *tags,
        )
    assert said(tmp_path) == []


MOVES = {
    "the old owner requires the new": (["acme-tax>=1.1"], [], "RATE = 1", ["error"]),
    "nothing fixes the order": ([], [], "RATE = 1", ["warning"]),
    "the new owner allows the old release": ([], ["acme-core>=1.0"], "RATE = 1", ["warning"]),
    "the new owner rules the old release out": ([], ["acme-core>=1.1"], "RATE = 1", []),
    "only an empty file moves": (["acme-tax>=1.1"], [], "", []),
}


@pytest.mark.parametrize(("of_core", "of_tax", "code", "severities"), MOVES.values(), ids=MOVES)
def test_a_split(tmp_path, of_core, of_tax, code, severities):
    commit(tmp_path, member("core", "1.0") | {"core/src/acme/tax/__init__.py": code}, "v1.0")
    commit(tmp_path, member("core", "1.1", requires=of_core) | member("tax", "1.1", code, of_tax))
    message = "acme.tax moved from acme-core to acme-tax, and an upgrade with pip deletes it"
    assert said(tmp_path) == [(severity, message) for severity in severities]
