"""Ask `why` and a real interpreter the same question."""

import json
import subprocess
import sys

from tests.support.trees import clean_environment

STEERING = (
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "PYENV_VERSION",
    "PYTHONHOME",
    "PYTHONSAFEPATH",
    "PYTHONNOUSERSITE",
    "PYTHONUSERBASE",
    "UV_PROJECT_ENVIRONMENT",
)


def shell_variables(**extra):
    kept = {name: value for name, value in clean_environment().items() if name not in STEERING}
    return kept | {"PYTHONDONTWRITEBYTECODE": "1"} | {name: str(value) for name, value in extra.items()}


def run_why(folder, *arguments, command="why", stdin=None, **variables):
    # With -I, what is planted on PYTHONPATH or in the working directory does not reach nslint's own Python.
    words = [sys.executable, "-I", "-m", "nslint", command, *map(str, arguments)]
    done = subprocess.run(
        words, cwd=folder, env=shell_variables(**variables), input=stdin, capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def why(folder, *arguments, **variables):
    done = run_why(folder, *arguments, "--format", "json", **variables)
    answer = json.loads(done.stdout)
    assert answer["status"] == done.returncode
    return answer


def real_status(python, folder, *arguments, **variables):
    done = subprocess.run([python, *arguments], cwd=folder, env=shell_variables(**variables), capture_output=True)
    return done.returncode
