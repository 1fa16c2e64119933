import pytest

from tests.reports.support import CODE, STRAY, healthy_repository, stray_repository
from tests.support.trees import nslint, nslint_json, project, pyproject, write


def explain(root, *arguments):
    """Its lines, without the padding."""
    return [" ".join(line.split()) for line in nslint(root, "explain", *arguments).stdout.splitlines()]


def test_it_shows_the_path_the_winner_and_the_hidden_portion(tmp_path):
    lines = explain(write(tmp_path, stray_repository(2)), "acme.v0")

    assert "sys.meta_path: BuiltinImporter, FrozenImporter and PathFinder" in lines
    assert any(line.startswith("4 v0/src from ") and line.endswith(".pth") for line in lines)
    start = lines.index("1. acme: a regular package (searched 5 places on sys.path)")
    assert lines[start + 1 : start + 4] == [
        "wins a/src/acme has __init__.py",
        "hidden v0/src/acme no __init__.py <- the module is in here",
        "hidden v1/src/acme no __init__.py",
    ]
    assert {f"origin: {STRAY}", "__path__: a/src/acme"} < set(lines)
    assert lines[-1] == f"=> acme.v0 does not import. It is installed, but {STRAY} hides it."


def test_hundreds_of_places_fit_one_screen(tmp_path):
    lines = explain(write(tmp_path, stray_repository(300)), "acme.v250")

    assert len(lines) <= 24
    assert "hidden v250/src/acme no __init__.py <- the module is in here" in lines
    assert "... 299 more hidden" in lines
    assert sum(line.startswith("hidden ") for line in explain(tmp_path, "acme.v250", "--verbose")) == 300


def test_a_module_among_merged_wheels_is_pointed_out(tmp_path):
    lines = explain(write(tmp_path, stray_repository(2)), "acme.v1", "-w", "v0", "-w", "v1", "-e", "a")

    assert "Installed: v0 (wheel), v1 (wheel), a (editable)" in lines
    assert "hidden site-packages/acme no __init__.py <- the module is in here" in lines


@pytest.mark.parametrize(
    ("arguments", "conclusion"),
    [
        (["acme.a"], "acme.a imports from a/src/acme/a/__init__.py."),
        (["acme"], "acme imports, and is a namespace package."),
        (["acme.c"], "acme.c does not import. No distribution ships it."),
        (["acme.b", "-e", "a"], "acme.b does not import. It is shipped by b, which is not among these installs."),
        (["json"], "json imports, and is the standard library's. That hides c/src/json."),
        (["json.ours"], "json.ours can only come from the standard library, which takes the name json."),
    ],
)
def test_conclusions(tmp_path, arguments, conclusion):
    write(tmp_path, healthy_repository() | project("c", {"json/ours.py": CODE}))

    assert explain(tmp_path, *arguments)[-1] == f"=> {conclusion}"


def test_json_has_origins_and_the_whole_trace(tmp_path):
    document = nslint_json(write(tmp_path, stray_repository()), "explain", "acme.v0", "acme.a")
    hidden, found = document["modules"]["acme.v0"], document["modules"]["acme.a"]

    assert (hidden["origin"], hidden["imports"]) == (None, False)
    assert (found["origin"], found["imports"]) == ("a/src/acme/a/__init__.py", True)
    assert [step["result"] for step in hidden["trace"]] == ["package", "missing"]
    assert [look["outcome"] for look in hidden["trace"][0]["looks"]] == ["wins", "hidden"]
    assert [entry["place"] for entry in document["sys_path"]][-2:] == ["a/src", "v0/src"]


SHORT_LIST = pyproject("acme-text", "setuptools", ["PyYAML"], '[tool.setuptools]\npackages = ["text"]')


@pytest.mark.parametrize(
    ("module", "known"),
    [
        ("text.normal", "The wheel of acme-text leaves out text/normal"),
        ("acme_text", "whose import name is text."),
        ("text.forms", "Did you mean text.form?"),
        ("yaml", "It may come from pyyaml, which acme-text requires"),
    ],
)
def test_what_is_known_of_a_module_that_no_wheel_has(tmp_path, module, known):
    write(
        tmp_path, {"pyproject.toml": SHORT_LIST, "text/__init__.py": "", "text/form.py": "", "text/normal/nfc.py": ""}
    )

    assert known in explain(tmp_path, module, "-w", ".")[-1]


def test_it_points_to_why_where_the_answer_would_change(tmp_path):
    write(tmp_path, project("web", {"acme/web.py": "from acme import core\n"}) | project("core", {"acme/core.py": ""}))

    assert explain(tmp_path, "acme.web", "-e", "web")[-1] == (
        "=> acme.web does not import. Python finds it, but web/src/acme/web.py imports acme.core, "
        "which these installs lack."
    )
    write(tmp_path, {"acme.py": ""})
    assert explain(tmp_path, "acme.core")[-2].endswith(
        "acme.py first, which is in the working directory. See `nslint why acme.core`."
    )
