"""Compare today's files with a commit's. `git diff` would do it by the checkout's own filters, which run programs."""

from __future__ import annotations

import hashlib

from nslint.backends.project import PROJECT_FILES
from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.names import normalise
from nslint.releases.commits import Commits
from nslint.releases.project_history import Place
from nslint.repository import Repository


def changed_members(commits: Commits, base: str, repository: Repository) -> frozenset[str]:
    """The normalised names of the distributions whose modules or project files are not those of a commit."""
    changed = set()
    for member in repository.kept:
        is_larger = any(source.endswith(".py") and not commits.blob(base, source) for source in member.files.values())
        if is_larger or differs_today(commits, Place(base, member.path), repository.tree, (".py", *PROJECT_FILES)):
            changed.add(normalise(member.name))
    return frozenset(changed)


def differs_today(commits: Commits, place: Place, tree: Tree, endings: tuple[str, ...]) -> bool:
    """Whether a file that the project had is gone, or has other contents."""
    return any(path.endswith(endings) and not _holds(tree, path, blob) for path, _, blob in commits.walk(*place))


def _holds(tree: Tree, path: str, blob: str) -> bool:
    try:
        text = tree.read_once(path)
    except FileError:
        return False
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(text), text), usedforsecurity=False).hexdigest() == blob
