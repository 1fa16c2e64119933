"""Folder names that would be commands, markup or line breaks, through every format of every command."""

import json
import re
import sys
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from nslint.reports import FORMATS
from tests.reports.support import CODE, HOSTILE_NAMES
from tests.support.trees import nslint, nslint_json, project, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")

COMMANDS = [
    *(("check", "--format", format) for format in FORMATS),
    ("check", "--verbose"),
    ("list",),
    ("list", "--verbose"),
    ("explain", "acme0.b", "acme1.b", "acme3.b", "--verbose"),
    ("tree",),
    ("tree", "--format", "markdown"),
]
COLOR = re.compile(r"\x1b\[[0-9;]*m")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Each name is the folder of a culprit and of a victim."""
    files = {}
    for number, name in enumerate(HOSTILE_NAMES):
        files |= project(name, {f"acme{number}/__init__.py": "", f"acme{number}/a.py": CODE}, name=f"a{number}")
        files |= project(f"z{name}", {f"acme{number}/b.py": CODE}, name=f"b{number}")
    return write(tmp_path_factory.mktemp("hostile"), files)


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_no_output_holds_a_control_character_or_a_log_command(root, command):
    output = nslint(root, *command).stdout

    assert "injected" in output
    assert "##[" not in output
    for line in output.split("\n"):
        assert line.isprintable()
        assert not line.lstrip().startswith("::") or ("github" in command and line.startswith("::error file="))


def test_color_adds_only_its_own_escape_codes(root):
    colored = nslint(root, "check", "--verbose", "--color", "always").stdout

    assert "\x1b[31mred" not in colored
    assert COLOR.sub("", colored).replace(r"\x3a", ":") == nslint(root, "check", "--verbose").stdout


def test_json_gives_the_real_names_back(root):
    paths = {finding["path"] for finding in nslint_json(root, "check")["findings"]}

    assert paths == {f"{name}/src/acme{number}/__init__.py" for number, name in enumerate(HOSTILE_NAMES)}


def test_github_gets_one_annotation_for_each_finding(root):
    lines = nslint(root, "check", "--format", "github").stdout.splitlines()

    pattern = r"::error file=[^,:]+,line=1,title=nslint \(stray-init\)::.+"
    assert sum(bool(re.fullmatch(pattern, line)) for line in lines) == len(HOSTILE_NAMES) == len(lines) - 1


@pytest.mark.parametrize("format", ["sarif", "gitlab"])
def test_reports_for_upload_are_valid_unicode(root, format):
    document = json.loads(nslint(root, "check", "--format", format).stdout)

    assert not re.search("[\ud800-\udfff]", json.dumps(document, ensure_ascii=False))


def test_markdown_shows_markup_as_it_is(root):
    page = Elements(MarkdownIt().render(nslint(root, "check", "--format", "markdown", "--verbose").stdout))

    assert set(page.tags) <= {"h2", "h3", "p", "ul", "li", "strong", "code", "pre", "details", "summary"}
    assert all(name in page.text for name in HOSTILE_NAMES[-2:])


def test_html_shows_markup_as_it_is(root):
    page = Elements(nslint(root, "check", "--format", "html").stdout)

    assert "img" not in page.tags
    assert page.tags.count("script") == 1
    assert all(name in page.text for name in HOSTILE_NAMES[-2:])
