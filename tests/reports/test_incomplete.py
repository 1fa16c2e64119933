"""A check that a limit cut short never reads as a clean one."""

import pytest

from nslint.api.load_repository import load
from nslint.api.target import Target
from nslint.cli.output import status_of
from nslint.model.findings import Report
from nslint.reports import FORMATS, Context, render
from nslint_rules import RULES
from tests.reports.support import healthy_repository
from tests.support.trees import write

REPORT = Report(findings=(), checked=2, untried=("Some installs were not tried.",))


@pytest.fixture
def loaded(tmp_path):
    return load(Target(write(tmp_path, healthy_repository())))


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_says_what_was_not_tried(loaded, format):
    output = render(format, REPORT, Context(loaded.repository, RULES, loaded.root))
    assert "Some installs were not tried." in output
    assert "No problems found in" not in output


def test_the_status_is_that_of_a_run_that_could_not_do_its_job(loaded):
    assert status_of(loaded, REPORT) == 2
