"""An earlier release's source for its build, and the requirements in built wheels."""

from __future__ import annotations

import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from nslint.files.git import GitError, run_git, top_of_checkout
from nslint.installed.metadata import parse_metadata
from nslint.model.failures import ReleaseSource
from nslint.model.names import normalise, required_name
from nslint.requirements.clean_install import allows
from nslint.verify.copies import clone_without_files
from nslint.verify.processes import StepFailed
from nslint.verify.results import Outcome


def check_out(root: Path, release: ReleaseSource, scratch: Path) -> Path:
    """The project's folder in a new clone, which has the tags from which a backend may take the version."""
    clone = Path(tempfile.mkdtemp(prefix="release-", dir=scratch))
    try:
        clone_without_files(top_of_checkout(root) or root, clone)
        run_git(clone, "checkout", "--quiet", "--detach", release.commit)
    except GitError as error:
        raise StepFailed(error.lines[0]) from None
    return clone / release.folder


def conflict_among(wheels: Sequence[Path], name: str) -> Outcome:
    """Whether a requirement of the last wheel rules out the wheel of this name."""
    built = []
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            file = next(path for path in archive.namelist() if path.partition("/")[2] == "METADATA")
            built.append(parse_metadata(archive.read(file), file))
    version = next(metadata.version for metadata in built if normalise(metadata.name) == normalise(name)) or ""
    for text in built[-1].requires:
        if required_name(text) == normalise(name) and not allows(text, version):
            return Outcome("confirmed", f"the wheel requires {text}, and that of {name} has the version {version}")
    return Outcome("refuted", f"the wheel allows {name} {version}")
