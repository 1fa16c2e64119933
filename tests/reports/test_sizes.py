"""Reports far larger than a test could afford to get from a repository."""

import json

from nslint.files.tree import memory_tree
from nslint.model.findings import Finding, Report
from nslint.reports import Context, render
from nslint.repository import Repository
from nslint_rules import RULES


def rendered(format, findings, root, verbose=False):
    context = Context(Repository(memory_tree({}), (), (3, 12)), RULES, root, verbose)
    return render(format, Report(findings=tuple(findings), checked=1), context)


def finding(rule="stray-init", path="a.py", message="wrong"):
    return Finding(rule=rule, severity="error", path=path, message=message)


def test_markdown_fits_a_comment_and_says_what_it_left_out(tmp_path):
    page = rendered("markdown", [finding(rule, message="long " * 2000) for rule in RULES], tmp_path)

    assert len(page.encode()) <= 65_536
    assert f"**{len(RULES) - page.count('### Error')} more findings did not fit here.**" in page


def test_verbose_markdown_fits_a_job_summary(tmp_path):
    findings = [finding(path=f"{'folder/' * 30}{number}.py") for number in range(6000)]

    assert "/999.py" in rendered("markdown", findings[:1000], tmp_path, verbose=True)
    page = rendered("markdown", findings, tmp_path, verbose=True)
    assert len(page.encode()) <= 1024 * 1024
    assert "and 5,979 more" in page


def test_sarif_stops_where_github_would_reject_it(tmp_path):
    (run,) = json.loads(rendered("sarif", [finding()] * 25_002, tmp_path))["runs"]

    assert len({result["partialFingerprints"]["nslintFinding/v1"] for result in run["results"]}) == 25_000
    assert "2 more findings" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_an_annotation_is_cut_where_github_would_cut_it(tmp_path):
    annotation = rendered("github", [finding(message="x" * 5000)], tmp_path).splitlines()[0]

    assert len(annotation.split("::")[2]) == 4096
