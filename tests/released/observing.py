"""Ask one installed nslint what it offers. Recording a release and testing today's code ask in the same way."""

import json
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from tests.audit.support import write_zip
from tests.support.trees import clean_environment, commit_all, write

HERE = Path(__file__).parent


def lay_out(root, repository):
    for path, content in repository.items():
        if isinstance(content, dict):
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            write_zip(root / path, content)
        else:
            write(root, {path: content})
    return commit_all(root)


def _run_python(python, root, *arguments):
    environment = clean_environment(COLUMNS="1000")  # so that no line of the help wraps
    done = subprocess.run([python, *arguments], cwd=root, env=environment, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_command(python, root, command):
    """The exit status of `nslint COMMAND`, and what it printed if that is JSON."""
    done = _run_python(python, root, "-m", "nslint", *command.split())
    run = {"command": command, "status": done.returncode, "json": None}
    with suppress(json.JSONDecodeError):
        run["json"] = json.loads(done.stdout)
    return run


def command_names(python):
    return re.findall(r"^    (\w+)  ", _run_python(python, HERE, "-m", "nslint", "--help").stdout, re.MULTILINE)


def flags(python, command):
    help_text = _run_python(python, HERE, "-m", "nslint", command, "--help").stdout
    spellings = re.findall(r"^  (-.*?)(?:  |$)", help_text, re.MULTILINE)
    return sorted(re.findall(r"(?<!\S)--?[a-z][a-z-]*", " ".join(spellings)))


def api(python, root):
    return json.loads(_run_python(python, root, "-I", HERE / "describe_api.py").stdout)
