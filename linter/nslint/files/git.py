"""Ask git about a checkout without letting the checkout's own configuration run anything."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from nslint.model.errors import NslintError
from nslint.model.limits import MAX_GIT_SECONDS

# `core.fsmonitor` may name a program, and git 2.35.1 and older take even `false` for one.
_SAFE_OPTIONS = ("-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit", "-c", "protocol.allow=never")
_SAFE_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
# A hook inherits these for the repository that is being committed to. They would mislead git about any other.
HOOK_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",
)


class GitError(NslintError):
    pass


def top_of_checkout(folder: Path) -> Path | None:
    """The nearest folder at or above this absolute one that holds `.git`."""
    return next((place for place in (folder, *folder.parents) if os.path.lexists(place / ".git")), None)


def start_git(folder: Path, *arguments: str) -> subprocess.Popen[bytes]:
    """Start git in an absolute folder, with pipes on all three streams."""
    variables = {name: value for name, value in os.environ.items() if name not in HOOK_VARIABLES}
    index = os.environ.get("GIT_INDEX_FILE")
    # `git commit -a` and `git commit PATH` stage into a temporary index, and a hook learns of it only this way.
    if index and (top := top_of_checkout(Path.cwd())) and top == top_of_checkout(folder):
        variables["GIT_INDEX_FILE"] = str(top / index)
    try:
        return subprocess.Popen(
            ["git", *_SAFE_OPTIONS, "-C", str(folder), *arguments],
            env=variables | _SAFE_VARIABLES,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from None


def finish(process: subprocess.Popen[bytes], given: bytes = b"") -> tuple[bytes, str]:
    """What git printed, and its warnings."""
    try:
        output, complaint = process.communicate(given, timeout=MAX_GIT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        raise GitError(f"git did not answer within {MAX_GIT_SECONDS} seconds, which is the limit") from None
    if process.returncode:
        # Git's advice may hold a command to copy, so each of its lines stays a line.
        raise GitError(*f"git: {os.fsdecode(complaint).strip()}".expandtabs().splitlines())
    return output, os.fsdecode(complaint)


def output_of(process: subprocess.Popen[bytes], given: bytes = b"") -> bytes:
    return finish(process, given)[0]


def run_git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    return output_of(start_git(folder, *arguments), given)


def records(output: bytes) -> list[str]:
    """The entries of what git printed under `-z`."""
    return os.fsdecode(output).split("\0")[:-1]
