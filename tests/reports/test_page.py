"""The HTML page of 600 distributions, in a real browser."""

import re

import pytest

from tests.reports.browser import CHROMIUM, open_browser
from tests.reports.support import (
    CODE,
    HOSTILE_NAMES,
    STRAY,
    healthy_repository,
    stray_at_every_level,
    stray_repository,
    with_undeclared_imports,
    with_unjudged_import,
)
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
        event["params"]["request"]["url"] for event in page.events if event["method"] == "Network.requestWillBeSent"
    ]

    assert requests == [file.as_uri()]
    assert not [event for event in page.events if event["method"] in ("Log.entryAdded", "Runtime.exceptionThrown")]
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


def test_on_a_phone_nothing_is_wider_than_the_screen(mixed):
    mixed.resize(375, 667)
    mixed.click("#expand")
    assert mixed.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.fixture
def phone(browser):
    browser.resize(390, 720)
    return browser


def first_screen(page, selector):
    """The text of the matching elements that lie wholly in the window."""
    found = f"[...document.querySelectorAll({selector!r})].filter(element => element.checkVisibility())"
    in_window = "element.getBoundingClientRect().top >= 0 && element.getBoundingClientRect().bottom <= innerHeight"
    return page.evaluate(f"{found}.filter(element => {in_window}).map(element => element.innerText)")


def repository(folder, files):
    return commit_all(write(folder, files))


@pytest.mark.parametrize(
    ("flags", "reason"),
    [(("--baseline", "known.json"), "that known.json already has"), (("--only", "cache"), "outside --only")],
)
def test_the_header_says_what_was_left_out(phone, tmp_path, flags, reason):
    root = repository(tmp_path, with_undeclared_imports("first"))
    nslint(root, "check", "--baseline", "known.json", "--update-baseline")
    phone.visit(report_of(root, *flags))

    assert first_screen(phone, "#left-out")[0].startswith(f"Left out: 2 findings {reason}.")
    assert first_screen(phone, "#verdict") == ["Nothing else was found in 8 distributions."]


def test_a_healthy_page_says_on_a_phone_what_was_checked(phone, tmp_path):
    phone.visit(report_of(repository(tmp_path, healthy_repository() | project("examples/demo", {"demo.py": ""}))))
    (header,) = first_screen(phone, "header")
    facts = ("Will each package", "No problems found in 2 distributions", "1 project not checked")
    assert [fact for fact in facts if fact not in header] == []
    phone.click("#findings a")
    assert "stray-init" in phone.visible("#rules-run b")


def test_the_header_counts_the_imports_that_could_not_be_judged(phone, tmp_path):
    phone.visit(report_of(repository(tmp_path, with_unjudged_import())))
    assert first_screen(phone, "#verdict") == ["No problems found in 2 distributions. 1 import could not be judged."]

    phone.click("#verdict a")
    (listed,) = first_screen(phone, "#not-judged p")
    assert listed.startswith("user/src/acme/user/__init__.py imports acme.lazy.RATE: ")


def test_a_package_that_fails_through_a_sibling_is_marked_and_makes_that_fault_the_worst(phone, tmp_path):
    files = project("alone", {"acme/alone/__init__.py": "from . import gone"})
    files |= project("zero", {"acme/zero/__init__.py": "import acme.zero.gone"})
    files |= project("user", {"acme/user/__init__.py": "import acme.zero"}, ["zero"])
    phone.visit(report_of(repository(tmp_path, files)))
    assert phone.visible("#overview code.muted")[0] == "zero/src/acme/zero/__init__.py"

    phone.search("acme.user")
    assert phone.visible(".place code") == ["zero/src/acme/zero/__init__.py"]
    assert phone.visible(".portion .marks a") == ["missing-module"]


def test_on_a_phone_the_worst_faults_and_their_remedies_come_first(phone, tmp_path):
    phone.visit(report_of(repository(tmp_path, with_undeclared_imports("first"))))
    worst, second = first_screen(phone, "#overview li")

    assert "hides 3 packages" in worst and "stray/src/acme/words/__init__.py" in worst and "Fix: delete" in worst
    assert "does not require" in second
    phone.click("#overview a")
    assert first_screen(phone, ":target h3") == phone.visible(".finding h3")[:1]


@pytest.mark.parametrize("query", ["acme.stores.mongo", "acme.stores.mongo.base", "acme.stores.mongo.other"])
def test_a_failing_import_is_found_by_the_package_that_has_it(phone, tmp_path, query):
    phone.visit(report_of(repository(tmp_path, with_undeclared_imports("first"))))
    phone.search(query)

    assert phone.visible(".place code") == ["store/src/acme/stores/mongo/base.py"]
    assert phone.visible(".portion > div:first-child") == ["acme.stores.mongo"]
    assert phone.visible(".portion .marks a") == ["undeclared-sibling"]


@pytest.mark.parametrize("flags", [(), ("--only", "old")])
def test_of_two_colliding_distributions_each_is_hidden_by_the_other(phone, tmp_path, flags):
    files = {}
    for name in ("new", "old"):
        code = f"def run():\n    return {name!r}\n"
        modules = ("client.py", "aio/__init__.py", f"aio/{name}.py")
        files |= project(name, {f"acme/{module}": code for module in modules})
    phone.visit(report_of(repository(tmp_path, files), *flags))
    phone.click("#expand")

    for victim, rival in (("new", "old"), ("old", "new")):
        hiders = phone.visible(f"[data-folders={victim}] .culprits p")
        assert sorted(hiders) == [f"hidden by {rival}/src/acme/{module}" for module in ("aio/__init__.py", "client.py")]


def test_a_trace_gives_one_account_of_an_init_file_that_is_passed_over(phone, tmp_path):
    files = {
        "core/acme/core/__init__.py": CODE,
        "core/acme/core/pipeline.py": CODE,
        "tracing/acme/core/ext/__init__.py": CODE,
    }
    for name, package in (("core", "acme.core"), ("tracing", "acme.core.ext")):
        files[f"{name}/setup.py"] = f"from setuptools import setup\nsetup(name={name!r}, packages=[{package!r}])\n"
    phone.visit(report_of(repository(tmp_path, files)))
    phone.click(".trace summary")
    (step,) = phone.visible(".trace li:has(.at-fault)")

    assert "has __init__.py (not run)" in step and "core/acme/core/__init__.py never runs" in step
    assert "None of these" not in step


def test_a_link_opens_the_same_finding_after_another_is_added_above_it(phone, tmp_path):
    root = repository(tmp_path, with_undeclared_imports("first"))
    phone.visit(report_of(root))
    link = links(phone, ".permalink")[-1]
    phone.visit(report_of(write(root, with_undeclared_imports("second", "first"))), link)

    assert "imports acme.llms.first" in phone.visible(":target h3")[0]


def test_a_link_opens_the_same_finding_under_only(phone, tmp_path):
    root = repository(tmp_path, with_undeclared_imports("first", "second"))
    phone.visit(report_of(root))
    link, heading = links(phone, ".permalink")[-1], phone.visible(".finding h3")[-1]
    phone.visit(report_of(root, "--only", "store"), link)

    assert phone.visible(":target h3") == [heading]


def test_a_search_with_one_match_shows_its_remedy(page):
    page.search("acme.level5.b")
    assert len(page.visible(".fix")) == 1


def test_tab_reaches_each_folded_finding(page):
    page.call("Emulation.setFocusEmulationEnabled", enabled=True)
    page.click(".others > summary")
    reached = []
    for _ in range(5):
        page.press("Tab", 9)
        reached.append("#" + page.evaluate("document.activeElement.parentElement.id"))

    assert reached == links(page, ".others > .finding")


def test_a_search_from_far_down_brings_its_matches_into_view(page):
    page.click("#expand")
    page.evaluate("search.focus(); scrollTo(0, document.body.scrollHeight)")
    page.call("Input.insertText", text="level0")

    assert first_screen(page, ".finding h3") == ["this file hides acme.level0.b"]


@pytest.mark.parametrize("query", ["", "b5"])
def test_back_from_a_link_keeps_the_place_and_the_search(page, query):
    page.resize(390, 300)
    link = '[data-folders="b5"] .culprits a'
    element = f"document.querySelector({link!r})"
    page.click('nav [href="#map"]')
    page.click("#expand")
    page.search(query)
    page.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
    before = page.box(element)["top"]
    page.click(link)
    assert page.box(element)["top"] > 300
    page.back()

    assert page.box(element)["top"] == pytest.approx(before, abs=1)
    assert page.evaluate(f"[search.value, document.activeElement == {element}]") == [query, True]
