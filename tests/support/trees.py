"""Write small repositories for a test, and run git and nslint on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

EXTEND_PATH = '__path__ = __import__("pkgutil").extend_path(__path__, __name__)\n'

BACKENDS = {
    "setuptools": ("setuptools", "setuptools.build_meta"),
    "hatchling": ("hatchling", "hatchling.build"),
    "poetry": ("poetry-core", "poetry.core.masonry.api"),
    "flit": ("flit_core", "flit_core.buildapi"),
    "pdm": ("pdm-backend", "pdm.backend"),
    "uv": ("uv_build", "uv_build"),
}


def write(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(root)


def pyproject(name, backend="hatchling", requires=(), tail=""):
    """A pyproject.toml. `tail` follows the keys of `[project]`."""
    requirement, module = BACKENDS[backend]
    return (
        f'[build-system]\nrequires = ["{requirement}"]\nbuild-backend = "{module}"\n\n'
        f'[project]\nname = "{name}"\nversion = "1.0"\ndescription = "x"\n'
        f"dependencies = {json.dumps(list(requires))}\n{tail}\n"
    )


def project(folder, sources, requires=(), name=None, tail=""):
    """The files of a hatchling project that ships `sources` (path -> text) from src/."""
    layout = '[tool.hatch.build.targets.wheel]\nonly-include = ["src"]\nsources = ["src"]\n'
    settings = pyproject(name or folder.rpartition("/")[2], requires=requires, tail=f"{tail}\n{layout}")
    return {f"{folder}/pyproject.toml": settings} | {f"{folder}/src/{path}": text for path, text in sources.items()}


def clean_environment(**extra):
    """The environment without what would steer git or nslint from outside the test."""
    steering = ("GIT_", "NSLINT_", "GITHUB_", "FORCE_COLOR", "NO_COLOR", "PYTHONPATH")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(steering)}
    identity = {f"GIT_{role}_NAME": "Test" for role in ("AUTHOR", "COMMITTER")}
    identity |= {f"GIT_{role}_EMAIL": "test@example.invalid" for role in ("AUTHOR", "COMMITTER")}
    return kept | identity | extra


def git(root, *arguments, check=True):
    command = ["git", *map(str, arguments)]
    return subprocess.run(command, cwd=root, env=clean_environment(), check=check, capture_output=True, text=True)


def commit_all(root):
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", "Commit")
    return root


def nslint(root, *arguments, stdin=None, **variables):
    """Run the command in a process of its own."""
    command = [sys.executable, "-m", "nslint", *map(str, arguments)]
    environment = clean_environment(**variables)
    done = subprocess.run(command, cwd=root, env=environment, input=stdin, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr, done.stderr
    return done


def nslint_json(root, *arguments, **variables):
    done = nslint(root, *arguments, "--format", "json", **variables)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)
