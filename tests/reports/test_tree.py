from tests.reports.support import CODE, STRAY, stray_at_every_level, stray_repository
from tests.support.trees import EXTEND_PATH, nslint, nslint_json, project, write


def tree(root, *arguments):
    return [" ".join(line.split()) for line in nslint(root, "tree", *arguments).stdout.splitlines()]


def test_levels_nest_and_faults_are_marked(tmp_path):
    assert tree(write(tmp_path, stray_at_every_level(2)))[:7] == [
        "acme 4 distributions: native",
        "|-- acme.level0 2 distributions: 1 plain __init__.py, 1 native",
        "| .a plain __init__.py, error[stray-init] a0",
        "| .b hidden b0",
        "`-- acme.level1 2 distributions: 1 plain __init__.py, 1 native",
        ".a plain __init__.py, error[stray-init] a1",
        ".b hidden b1",
    ]


def test_a_large_level_shows_what_stands_out_until_it_is_named(tmp_path):
    lines = tree(write(tmp_path, stray_repository(40)))

    assert lines[1:4] == [
        ".a plain __init__.py, error[stray-init] a",
        "40 hidden: .v0, .v1, .v10, .v11 and 36 more",
        "",
    ]
    assert ".v39 hidden v39" in tree(tmp_path, "acme")


def test_a_host_is_marked(tmp_path):
    host = project("core", {"acme/__init__.py": EXTEND_PATH + CODE, "acme/core.py": CODE})
    write(tmp_path, host | project("plugin", {"acme/plugin.py": CODE}, ["core"]))

    assert ".core host, pkgutil core" in tree(tmp_path)


def test_json_has_every_portion(tmp_path):
    (level,) = nslint_json(write(tmp_path, stray_repository()), "tree")["levels"]
    culprit, victim = level["portions"]

    assert (level["name"], level["style"], level["host"]) == ("acme", "native", None)
    assert (culprit["path"], culprit["kind"], culprit["rules"]) == (STRAY, "regular", ["stray-init"])
    assert (victim["distribution"], victim["names"], victim["hidden"]) == ("v0", ["acme.v0"], ["acme.v0"])


def test_markdown_and_html_draw_the_same_map(tmp_path):
    text = nslint(write(tmp_path, stray_repository()), "tree").stdout
    page = nslint(tmp_path, "tree", "--format", "html").stdout

    assert nslint(tmp_path, "tree", "--format", "markdown").stdout == f"```text\n{text}```\n"
    assert page.index('data-name="acme"') < page.index('id="findings"')


def test_an_unknown_name_gets_a_suggestion(tmp_path):
    done = nslint(write(tmp_path, stray_repository()), "tree", "acne")

    assert done.returncode == 2
    assert "did you mean 'acme'?" in done.stderr


def test_nothing_shared_is_said(tmp_path):
    assert (
        tree(write(tmp_path, stray_repository(0)))[0]
        == "No two distributions ship anything under the same import name."
    )
