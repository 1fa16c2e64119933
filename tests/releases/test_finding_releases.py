"""Releases are found by their tags, or in the history of the version, in whatever clone."""

import pytest

import nslint
from tests.releases.support import commit, core_history, findings, member, said, with_plugin
from tests.support.trees import git, nslint_json, write
from tests.support.trees import nslint as run

NEEDS_B = "from acme.core import B"
LACKS_B = [("error", "acme-web allows acme-core 1.0, which lacks acme.core.B")]


def releases(root, *arguments):
    listed = nslint_json(root, "list", "--releases", *arguments)["distributions"]
    return {entry["name"]: [(found["version"], found["tag"]) for found in entry["releases"]] for entry in listed}


def test_the_spellings_of_tags(tmp_path):
    spellings = ["v{}", "{}", "acme-core-v{}", "acme_core_{}", "python-acme-core-v{}", "core=={}", "libs/core/v{}"]
    spellings += ["acme-core@{}", "release/{}", "Acme.Core/{}"]
    tags = [(f"1.{number}", spelling.format(f"1.{number}")) for number, spelling in enumerate(spellings)]
    for version, tag in tags:
        commit(tmp_path, member("core", version, folder="libs/core") | member("web", "0.1"), tag, f"docs-{version}")
    git(tmp_path, "tag", "-a", "-m", "Release", "web-v0.1")
    git(tmp_path, "tag", "web-v0.2")  # the project's files say otherwise
    assert releases(tmp_path) == {"acme-core": tags, "acme-web": [("0.1", "web-v0.1")]}
    assert f"10, from 1.0 (v1.0) to 1.9 ({tags[-1][1]})" in run(tmp_path, "list", "--releases").stdout


def test_a_configured_spelling(tmp_path):
    write(core_history(tmp_path, "ship-{}-core"), {"nslint.toml": 'release-tags = ["ship-{version}-{folder}"]'})
    assert releases(tmp_path) == {"acme-core": [(version, f"ship-{version}-core") for version in ("1.0", "1.1", "1.2")]}


def with_dynamic_version(files, table):
    settings = files["core/pyproject.toml"].replace('version = "0"', 'dynamic = ["version"]')
    return files | {"core/pyproject.toml": f"{settings}[tool.hatch.version]\n{table}\n"}


def test_a_version_in_a_module_has_a_history_too(tmp_path):
    for version, code in ("1.0", "A = 1"), ("1.1", "B = 1"):
        core = member("core", "0", code, __about__=f'__version__ = "{version}"\n')
        core = with_dynamic_version(core, 'path = "src/acme/core/__about__.py"')
        commit(tmp_path, core | member("web", "0.1", NEEDS_B, ["acme-core>=1.0"]))
    assert said(tmp_path) == LACKS_B


VERSION_READERS = {
    "version.py": "from version import __version__",
    "core/about/__init__.py": "exec(open('core/about/__init__.py').read())",
    "VERSION": "__version__ = open('VERSION').read().strip()",
}


@pytest.mark.parametrize(("file", "reader"), VERSION_READERS.items())
def test_a_version_that_setup_py_reads_is_not_left_to_the_tags_of_the_repository(tmp_path, file, reader):
    script = f"from setuptools import setup\n{reader}\nsetup(name='core', version=__version__, packages=['core'])\n"
    for version, tag in ("1.0", "v1.0"), ("1.1", "v1.1"), ("1.1", "v7.0"):
        stated = version if file == "VERSION" else f"__version__ = '{version}'"
        files = {"core/setup.py": script, "core/core/__init__.py": "", "core/core/a.py": f"# {tag}"}
        commit(tmp_path, files | {f"core/{file}": stated + "\n"}, tag)
    assert releases(tmp_path) == {"core": [("1.0", "v1.0"), ("1.1", "v1.1")]}


def test_the_tag_of_a_namesake_in_another_language_is_no_release(tmp_path):
    commit(tmp_path, member("core", "0.1.dev0"), "core@0.1", "core@1.6")
    commit(tmp_path, member("core", "0.2"))
    assert releases(tmp_path) == {"acme-core": [("0.1", "core@0.1")]}


def test_a_placeholder_leaves_the_version_to_the_tag(tmp_path):
    commit(tmp_path, member("core", "0.0.0+develop"), "v1.0")
    commit(tmp_path, member("core", "0.0.0+develop", "B = 1") | member("web", "0.0.0", NEEDS_B, ["acme-core>=1.0"]))
    assert said(tmp_path) == LACKS_B


@pytest.mark.parametrize("tag", ["v{}", ""])
def test_a_folder_that_has_moved_is_followed(tmp_path, tag):
    at_root = {path.removeprefix("./"): text for path, text in member("core", "1.0", folder=".").items()}
    commit(tmp_path, at_root, *[tag.format("1.0")] * bool(tag))
    workspace = {"pyproject.toml": "[tool.ruff]\n"}
    commit(tmp_path, workspace | member("core", "1.1", "B = 1"), *[tag.format("1.1")] * bool(tag))
    core = member("core", "1.2", "B = 1", folder="libs/acme-core")
    commit(tmp_path, workspace | core | member("web", "0.1", NEEDS_B, ["acme-core>=1.0"]))
    assert said(tmp_path) == LACKS_B
    assert [version for version, _ in releases(tmp_path)["acme-core"]] == ["1.0", "1.1"]


@pytest.mark.parametrize(
    ("first", "last", "expected"), [("", "", LACKS_B), ("", "B = 1", []), ("B = 1", "", [])], ids=str
)
def test_without_tags_a_name_has_to_be_absent_at_both_ends(tmp_path, first, last, expected):
    commit(tmp_path, member("core", "1.0", first))
    commit(tmp_path, member("core", "1.0", last))
    assert said(with_plugin(tmp_path, NEEDS_B)) == expected


def test_a_version_that_never_changed_is_no_release(tmp_path):
    commit(tmp_path, member("core", "1.0", "A = 1") | member("web", "1.0", "from acme.core import A", ["acme-core>=1"]))
    write(tmp_path, member("core", "1.0", "B = 1") | member("web", "1.0", NEEDS_B, ["acme-core>=1"]))
    assert said(tmp_path) == said(tmp_path, "--since", "HEAD") == []


def test_where_releases_get_tags_a_version_without_one_did_not_come_out(tmp_path):
    commit(tmp_path, member("core", "0.9"))
    commit(tmp_path, member("core", "1.0", "B = 1"), "v1.0")
    assert said(with_plugin(tmp_path, NEEDS_B, ["acme-core>=0.5"])) == []
    assert len(said(with_plugin(tmp_path, NEEDS_B, ["acme-core>=0.9"]))) == 1  # unless the bound names it


def test_tags_after_the_checked_commit_are_yet_to_come(tmp_path):
    git(core_history(tmp_path), "checkout", "-q", "v1.1")
    assert releases(tmp_path) == {"acme-core": [("1.0", "v1.0"), ("1.1", "v1.1")]}


def test_a_root_below_the_top_of_the_checkout(tmp_path):
    commit(tmp_path, member("core", "1.0", folder="python/core") | {"python/nslint.toml": ""}, "v1.0")
    web = member("web", "0.1", NEEDS_B, ["acme-core>=1.0"], folder="python/web")
    commit(tmp_path, member("core", "1.1", "B = 1", folder="python/core") | web | {"python/nslint.toml": ""})
    [finding] = findings(tmp_path / "python")
    assert finding["path"] == "web/pyproject.toml"
    assert '@v1.0#subdirectory=python/core" ./web' in finding["reproduce"][0]


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    root = with_plugin(core_history(tmp_path_factory.mktemp("origin")), NEEDS_B)
    git(root, "config", "uploadpack.allowFilter", "true")
    return root


def test_a_shallow_clone_is_no_pass(origin, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", "--no-tags", origin.as_uri(), ".")
    done = run(tmp_path, "check", "--releases")
    assert done.returncode == 2
    assert "`git fetch --unshallow --tags`" in done.stderr
    done = run(write(tmp_path, {"web/src/acme/web/more.py": ""}), "check", "--since", "HEAD")
    assert (done.returncode, "No release was found for 1 of 1 lower bound" in done.stdout) == (0, True)
    git(tmp_path, "fetch", "-q", "--unshallow", "--tags")
    assert said(tmp_path) == LACKS_B


def test_a_partial_clone_is_not_fetched_from(origin, tmp_path):
    git(tmp_path, "clone", "-q", "--filter=blob:none", origin.as_uri(), ".")
    objects = git(tmp_path, "count-objects", "-v").stdout
    done = run(tmp_path, "check", "--releases")
    assert (done.returncode, "--filter" in done.stderr) == (2, True)
    write(tmp_path, {"web/src/acme/web/more.py": ""})
    assert any("releases were not checked" in note for note in nslint.check(tmp_path, since="HEAD").notes)
    assert git(tmp_path, "count-objects", "-v").stdout == objects


def test_a_plain_check_only_mentions_the_flag(origin, tmp_path):
    git(tmp_path, "clone", "-q", "--no-tags", origin.as_uri(), ".")
    assert nslint_json(origin, "check") == nslint_json(tmp_path, "check")
    assert [run(root, "check").stdout.count("--releases") for root in (origin, tmp_path)] == [1, 0]
    assert "nslint.releases.commits" not in run(origin, "check", PYTHONPROFILEIMPORTTIME="1").stderr


def test_the_flag_needs_git(origin, tmp_path):
    assert run(write(tmp_path, member("core", "1.0")), "check", "--releases").returncode == 2
    assert run(origin, "check", "--releases", "--no-git").returncode == 2
    git(tmp_path, "init", "-q")
    assert run(tmp_path, "check", "--releases").returncode == 0  # no commit, so no release
