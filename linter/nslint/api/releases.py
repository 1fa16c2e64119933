"""Decide whether a check reads git's history for the siblings' releases."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from nslint.api.load_repository import Loaded
from nslint.config.layers import Layer
from nslint.files.git import GitError, run_git, top_of_checkout
from nslint.model.errors import NslintError
from nslint.model.failures import ReleaseSource
from nslint.model.names import normalise, required_name
from nslint.model.settings import HistoryRequest


def with_history(loaded: Loaded, since: str | None = None, *, if_possible: bool = False) -> Loaded:
    """`--releases` demands the whole history. `--since` makes do with what there is."""
    target, setting = loaded.target, loaded.configuration.values["releases"]
    is_refused = not setting.value and setting.layer is not Layer.DEFAULT
    if is_refused or not (setting.value or since is not None or if_possible):
        return loaded
    if not target.is_checkout or target.inventory or target.env is not None:
        if setting.layer is Layer.FLAG:
            raise NslintError("--releases is about a whole repository, so it cannot be used with another input")
        return loaded
    root = loaded.root.resolve()
    if not target.use_git or top_of_checkout(root) is None:
        if setting.value:
            raise NslintError(f"the releases are read from git, and {root} is not checked as a git repository")
        return loaded
    from nslint.files.snapshots import branch_point, is_shallow  # a plain check must start quickly

    if setting.value and is_shallow(root):
        raise GitError(
            "the releases are read from git's history, and this clone is shallow",
            "Run `git fetch --unshallow --tags`, or check out with `fetch-depth: 0`.",
        )
    request = HistoryRequest(root, setting.value, None if since is None else branch_point(root, since))
    if request.base and not request.is_demanded:
        request = request._replace(changed=_changed_members(loaded, root, request.base))
    settings = loaded.settings._replace(history=request)
    return loaded._replace(configuration=loaded.configuration._replace(settings=settings))


def found_releases(loaded: Loaded) -> dict[str, list[ReleaseSource]]:
    """By folder, oldest first. Without `--releases`, only the last of a distribution that no sibling requires."""
    request = with_history(loaded, if_possible=True).settings.history
    if request is None:
        return {}
    from nslint.releases.catalogue import Catalogue
    from nslint.releases.commits import Commits

    required = {required_name(text) for member in loaded.repository.kept for text in member.metadata.requires}
    found = {}
    try:
        catalogue = Catalogue(commits := Commits(request.root), loaded.repository, loaded.settings)
        for member in loaded.repository.kept:
            wants_all = request.is_demanded or normalise(member.name) in required
            releases = catalogue.all(member) if wants_all else [catalogue.last(member)]
            found[member.path] = [release.located(commits) for release in releases if release]
    except GitError:
        if request.is_demanded:
            raise
        return {}
    return found


def _changed_members(loaded: Loaded, root: Path, base: str) -> frozenset[str]:
    from nslint.releases.changes import changed_members
    from nslint.releases.commits import Commits

    return changed_members(Commits(root), base, loaded.repository)


def could_check_releases(loaded: Loaded) -> bool:
    """Whether a plain check has passed over lower bounds on siblings, in a repository that has tags."""
    repository = loaded.repository
    if loaded.configuration.values["releases"].layer is not Layer.DEFAULT or not loaded.target.is_fixable:
        return False
    names = {normalise(member.name) for member in repository.kept}
    texts = (text for member in repository.kept for text in member.metadata.requires if required_name(text) in names)
    if repository.tree.from_git and any(sign in text.partition(";")[0] for text in texts for sign in (">", "~=")):
        with suppress(GitError):
            return bool(run_git(loaded.root.resolve(), "for-each-ref", "--count=1", "--format=x", "refs/tags"))
    return False
