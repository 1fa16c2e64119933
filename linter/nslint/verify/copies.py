"""Copy a repository for builds to litter, such that a backend sees in the copy what it would see in the checkout."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from nslint.files.git import records, run_git, top_of_checkout
from nslint.files.tree import Tree
from nslint.model.paths import ROOT
from nslint.repository import Repository
from nslint.verify.scratch_folder import keep_ignore_files_in_force


def copy_repository(root: Path, repository: Repository, destination: Path) -> Path:
    """Copy the repository's files, which lie at `root`, into a new folder. Returns where the root is in the copy."""
    tree, projects = repository.tree, [distribution.path for distribution in repository.kept]
    top = top_of_checkout(root) if tree.from_git else None
    if top is None:
        copy = destination / root.name
        _copy_tree(root, tree, copy)
        keep_ignore_files_in_force(copy, projects)
        return copy
    top_copy = destination / top.name
    _clone(top, top_copy)
    copy = top_copy / root.relative_to(top)
    _copy_tree(root, tree, copy)
    # Builds also read what lies above the root: `.gitignore`, a licence, a shared README.
    tracked = records(run_git(top, "ls-files", "-z"))
    for path in tracked:
        if not os.path.lexists(top_copy / path):
            _copy_file(top / path, top_copy / path)
    changed = {file.relative_to(top_copy).as_posix() for file in keep_ignore_files_in_force(copy, projects)}
    if changed.intersection(tracked):  # a version taken from git must not call the copy dirty
        run_git(top_copy, "update-index", "--assume-unchanged", "--", *changed.intersection(tracked))
    return copy


def _clone(top: Path, copy: Path) -> None:
    """Give the copy the history and the index, from which backends take versions and lists of files."""
    copy.parent.mkdir(parents=True)
    clone_without_files(top, copy)
    run_git(copy, "update-index", "-z", "--index-info", given=run_git(top, "ls-files", "-z", "--stage"))


def clone_without_files(top: Path, clone: Path) -> None:
    """Clone a checkout's history, which the clone then shares. It gets no files, and no hooks."""
    options = ("--quiet", "--shared", "--no-checkout", "--template=")
    run_git(clone.parent, "-c", "protocol.file.allow=always", "clone", *options, str(top), str(clone))


def _copy_tree(root: Path, tree: Tree, copy: Path) -> None:
    # The tree lists what is below a link under the link's name too. Links stay links, and lead into the copy.
    below_links = tuple(f"{link}/" for link in tree.links)
    for path in tree.walk(ROOT):
        if path not in tree.links and not path.startswith(below_links):
            _copy_file(root / path, copy / path)
    for link, target in tree.links.items():
        if not link.startswith(below_links) and (root / link).is_symlink():
            folder = (copy / link).parent
            folder.mkdir(parents=True, exist_ok=True)
            (copy / link).symlink_to(os.path.relpath(copy / target, folder), tree.is_dir(target))


def _copy_file(source: Path, target: Path) -> None:
    """Copy a link or a readable file. Anything else is left out, as it is of a fresh clone."""
    if source.is_symlink() or (source.is_file() and os.access(source, os.R_OK)):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target, follow_symlinks=False)
