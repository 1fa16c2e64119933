"""The HTML page of 600 distributions, in a real browser."""

import re

import pytest

from tests.reports.browser import CHROMIUM, open_browser
from tests.reports.support import CODE, HOSTILE_NAMES, STRAY, stray_at_every_level, stray_repository
from tests.support.trees import commit_all, git, nslint, project, write

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    files = stray_at_every_level(6) | project(HOSTILE_NAMES[-1], {"acme/markup.py": CODE}, name="markup")
    for number in range(587):
        files |= project(f"plugins/p{number}", {f"acme/plugins/p{number}.py": CODE})
    root = write(tmp_path_factory.mktemp("large"), files)
    nslint(root, "check", "--format", "html", "--output", "report.html")
    return root / "report.html"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with open_browser(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def page(browser, file):
    browser.resize(1200, 800)
    browser.visit(file)
    return browser


# Findings of every sort: with victims, without, under no shared name, and of no distribution.
MIXED = (
    stray_repository(3)
    | project("wide", {f"acme/wide{number}.py": CODE for number in range(80)}, name="Acme_Broad")
    | project("second", {"acme/__init__.py": "", "acme/second.py": CODE})
    | project("tools/cli", {"acme/cli/__init__.py": CODE}, tail='[project.scripts]\ncli = "acme.cli.gone:run"')
    | {"unreadable/pyproject.toml": "[project"}
    | project("examples/demo", {"demo.py": ""})
    | {"nslint.toml": 'ignore-findings = [{ rule = "stray-init", path = "gone", reason = "It was there." }]'}
)


def report_of(root, *arguments):
    nslint(root, "check", "--format", "html", "--output", ".git/report.html", *arguments)
    return root / ".git/report.html"


@pytest.fixture(scope="module")
def mixed_file(tmp_path_factory):
    return report_of(commit_all(write(tmp_path_factory.mktemp("mixed"), MIXED)))


@pytest.fixture
def mixed(browser, mixed_file):
    browser.resize(1200, 800)
    browser.visit(mixed_file)
    return browser


def test_it_loads_nothing_else_and_raises_nothing(page, file):
    requests = [
        each["params"]["request"]["url"] for each in page.events if each["method"] == "Network.requestWillBeSent"
    ]

    assert requests == [file.as_uri()]
    assert not [each for each in page.events if each["method"] in ("Log.entryAdded", "Runtime.exceptionThrown")]
    assert page.visible(".figures b") == ["6", "0", "6", "600", "8"]
    assert page.visible("img") == []


def test_a_finding_shows_its_reproduction_fix_and_trace(page):
    assert page.visible("pre") == ['pip install --no-deps -e ./a0 -e ./b0\npython -I -c "import acme.level0.b"']
    assert len(page.visible(".fix")) == 1
    page.click(".trace summary")
    assert "b0/src/acme/level0" in page.visible(".trace tr:has(.hidden)")[0]


def test_the_map_collapses_and_expands(page):
    assert page.visible(".portion code") == [HOSTILE_NAMES[-1]]
    page.click("#expand")
    assert len(page.visible(".portion")) == 600
    page.click("#collapse")
    assert page.visible(".portion") == []


def test_the_map_is_searchable(page):
    page.search("PLUGINS p586")

    assert page.visible(".portion code") == ["plugins/p586"]
    assert page.visible(".level > summary b") == ["acme", "acme.plugins"]
    assert page.visible("#matches") == ["0 findings, 1 on the map"]


def test_a_problem_on_the_map_leads_to_its_folded_finding(page):
    page.click("#faults")
    assert len(page.visible(".portion")) == 12

    page.click('[data-name="acme.level5"] .marks a')
    assert "acme.level5.b" in page.visible(":target pre")[0]


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_it_follows_the_colour_scheme(page, scheme, is_light):
    page.prefer(scheme)
    paper, ink = (
        sum(map(int, re.findall(r"\d+", page.evaluate(f"getComputedStyle(document.body).{name}"))))
        for name in ("backgroundColor", "color")
    )

    assert (paper > ink) == is_light
    assert abs(paper - ink) > 500


def links(page, selector):
    return page.evaluate(f"[...document.querySelectorAll({selector!r})].map(each => each.hash ?? '#' + each.id)")


def test_every_finding_is_on_the_map_and_its_counts_add_up(mixed):
    assert set(links(mixed, ".marks a")) == set(links(mixed, ".finding"))
    for severity in ("error", "warning"):
        counts = [int(text.split()[0]) for text in mixed.visible(f"#map > .level > summary .{severity}")]
        assert [str(sum(counts))] == mixed.visible(f".figures .{severity} b")
    assert mixed.visible("#map > .level > summary b") == ["acme", "Under no shared name"]


def test_a_hidden_package_links_to_each_file_that_hides_it(mixed):
    assert sorted(mixed.visible('[data-folders="v1"] .culprits a')) == [STRAY, "second/src/acme/__init__.py"]
    mixed.click('[data-folders="v1"] .culprits a')
    assert mixed.visible(":target .place code") == mixed.visible('[data-folders="v1"] .culprits a')[:1]


def test_a_long_list_of_hidden_names_is_folded(mixed):
    assert mixed.box("document.querySelector('[data-folders=wide]')")["height"] < 150


@pytest.mark.parametrize(
    ("query", "paths", "rows"),
    [
        ("acme-broad", [STRAY, "second/src/acme/__init__.py"], ["wide"]),
        ("C:\\work\\repo\\unreadable\\src\\x.py:3", ["unreadable/pyproject.toml"], ["unreadable"]),
        ("nothing-like-it", [], []),
    ],
)
def test_the_search_knows_distributions_and_pasted_paths(mixed, query, paths, rows):
    mixed.search(query)
    assert sorted(mixed.visible(".place code")) == paths
    assert mixed.visible(".portion .folder") == rows


def test_clearing_the_search_leaves_open_what_was_open(page):
    page.click('[data-name="acme.level2"] > summary')
    before = page.visible(".portion")
    page.search("level4")
    assert page.visible(".portion") != before
    page.search("")
    assert page.visible(".portion") == before


def test_a_link_finds_its_finding_in_a_later_report(mixed, tmp_path):
    mixed.search("entry-point")
    (link,) = links(mixed, ".finding:not([hidden]) .permalink")
    (heading,) = mixed.visible(".finding h3")
    root = commit_all(write(tmp_path, MIXED | stray_at_every_level(1)))
    mixed.visit(report_of(root), link)
    assert (mixed.visible(":target h3"), mixed.visible("#gone")) == ([heading], [])
    mixed.visit(report_of(root, "--ignore", "broken-entry-point"), link)
    assert len(mixed.visible("#gone")) == 1


def test_the_keyboard_reaches_and_copies_a_reproduction(page):
    page.call("Emulation.setFocusEmulationEnabled", enabled=True)
    page.evaluate("navigator.clipboard.writeText = async (text) => (window.copied = text)")
    page.evaluate("document.querySelector('.trace summary').focus()")
    page.press("Tab", 9)
    assert page.evaluate("document.activeElement.tagName") == "PRE"
    page.press("Tab", 9)
    page.press("Enter", 13, text="\r")
    assert [page.evaluate("window.copied")] == page.visible("pre")


def test_focus_never_lies_under_the_search_bar(mixed):
    mixed.resize(1200, 300)
    mixed.evaluate("[...document.querySelectorAll('#map a')].at(-1).focus()")
    for _ in range(25):
        mixed.press("Tab", 9, modifiers=8)  # with Shift
        bar = mixed.box("document.querySelector('.tools')")
        assert mixed.box("document.activeElement")["top"] >= bar["bottom"]


def test_the_page_says_what_was_checked_and_what_was_not(browser, tmp_path):
    root = commit_all(write(tmp_path, stray_repository() | project("examples/demo", {"demo.py": ""})))
    browser.visit(report_of(root, "--ignore", "stray-init", "--target-python", "3.12"))
    assert browser.visible("header .caution") == ["Rules that were turned off: stray-init."]
    (about,) = browser.visible("#about")
    commit = git(root, "rev-parse", "HEAD").stdout.strip()
    assert [fact for fact in (commit, "python3.12 -m venv", "examples/demo") if fact not in about] == []


def test_a_trace_marks_the_file_at_fault(page):
    page.click(".trace summary")
    assert page.visible(".trace tr:has(.at-fault) code") == ["a0/src/acme/level0"]


def test_on_a_phone_the_first_screen_has_a_finding(mixed):
    mixed.resize(375, 667)
    assert mixed.box("document.querySelector('.finding h3')")["bottom"] < 500
    mixed.click("#expand")
    assert mixed.evaluate("document.documentElement.scrollWidth") <= 375
