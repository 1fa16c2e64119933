"""The HTML page of 600 distributions, in a real browser."""

import re

import pytest

from tests.reports.browser import CHROMIUM, open_browser
from tests.reports.support import CODE, HOSTILE_NAMES, stray_at_every_level
from tests.support.trees import nslint, project, write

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
    browser.visit(file)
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
    page.click("#search")
    page.call("Input.insertText", text="PLUGINS p586")

    assert page.visible(".portion code") == ["plugins/p586"]
    assert page.visible(".level > summary b") == ["acme", "acme.plugins"]
    assert page.visible("#matches") == ["1 match"]


def test_a_problem_on_the_map_leads_to_its_folded_finding(page):
    page.click("#faults")
    assert len(page.visible(".portion")) == 12

    page.click('[data-name="acme.level5"] a')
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
