"""The manual is true: its commands run, its links lead somewhere, and its limits are the code's."""

import re
import shlex
import shutil
from pathlib import Path
from typing import get_args

import pytest

from nslint.model import limits
from nslint.model.diagnoses import CauseKind
from tests.audit.support import wheel_files, write_tar, write_zip, written_environment
from tests.support.acme import plugin
from tests.support.trees import commit_all, git, nslint, project, write

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMAND = re.compile(r"^(?:\$ |exec |\.venv/bin/)?nslint (.*)", re.MULTILINE)
IN_A_TABLE = re.compile(r"\| `nslint ((?:check|explain)[^`A-Z]*)` \|")


def blocks(page, *languages):
    return re.findall(rf"```(?:{'|'.join(languages)})\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    shown = [command for block in blocks(page, "sh", "console") for command in COMMAND.findall(block)]
    return [*shown, *IN_A_TABLE.findall(page.read_text(encoding="utf-8"))]


def readers_repository(root):
    """A healthy repository with all that the manual's examples name."""
    files = plugin("tax") | plugin("storage") | plugin("sql-lite") | plugin("sql-legacy")
    files["pyproject.toml"] = '[tool.uv.workspace]\nmembers = ["libs/*"]\n'
    files["requirements/dev.txt"] = "-e libs/tax\n"
    files["targets.json"] = '{"distributions": [{"name": "acme-tax", "source_roots": ["libs/tax/src"]}]}'
    files[".gitignore"] = "/.venv\n/sample_monorepos\n"
    git(commit_all(write(root, files)), "update-ref", "refs/remotes/origin/main", "HEAD")
    for folder in ("dist", "upstream"):
        (root / folder).mkdir()
    write_zip(root / "dist/acme_tax-1.0-py3-none-any.whl", wheel_files("acme_tax", {"acme/tax.py": ""}))
    write_tar(root / "dist/acme_core-1.0.tar.gz", project("acme_core-1.0", {"acme/core.py": ""}, name="acme-core"))
    for folder in (root, root / "upstream"):
        write_zip(folder / "host-2.0-py3-none-any.whl", wheel_files("host", {"acme/host.py": ""}))
    (written_environment(root, wheel_files("acme_tax", {"acme/tax.py": ""})) / "env").rename(root / ".venv")
    shutil.copytree(ROOT / "sample_monorepos/stray_init", root / "sample_monorepos/stray_init")
    return root


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands_run(tmp_path, page):
    root = readers_repository(tmp_path)
    for command in commands(page):
        words = shlex.split(command, comments=True)
        arguments = [argument for word in words for argument in (sorted(root.glob(word)) if "/*" in word else [word])]
        is_verify = words[0] == "verify"
        done = nslint(root, *arguments, *["--no-build-isolation"] * is_verify)
        assert done.returncode == ("sample_monorepos" in command and not is_verify), (command, done.stdout, done.stderr)


def test_the_readme_shows_the_real_output():
    [shown] = blocks(ROOT / "README.md", "text")
    assert nslint(ROOT, "check", "sample_monorepos/stray_init").stdout == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_stated_limits_are_the_real_ones():
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \|$", (ROOT / "docs/limits.md").read_text(encoding="utf-8"), re.MULTILINE)
    stated = [int(number.replace(",", "")) * {"": 1, "MiB": 2**20, "GiB": 2**30}[unit] for number, unit in rows]
    assert stated == [value for name, value in vars(limits).items() if name.startswith("MAX_")]


def test_the_help_of_why_describes_every_cause():
    described = re.findall(r"^  ([a-z][a-z-]+)  ", nslint(ROOT, "why", "--help").stdout, re.MULTILINE)
    assert described == list(get_args(CauseKind))


def test_python_examples_run(tmp_path, monkeypatch, capsys):
    gate, explanation = blocks(ROOT / "docs/api.md", "python")
    monkeypatch.chdir(readers_repository(tmp_path))
    exec(f"{gate}\ntest_namespaces()\n{explanation}", {})
    assert "ModuleNotFoundError" in capsys.readouterr().out
