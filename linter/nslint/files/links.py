"""Follow symbolic links as far as they stay inside the tree."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from nslint.files.tree import ListedTree
from nslint.model.limits import MAX_FOLDER_DEPTH, MAX_LINKED_FILES, MAX_NESTED_LINKS
from nslint.model.paths import ROOT, is_within, join, leaves_tree, parent, relative

A_LINK = "it is a link"  # how the reason starts for every link that is not followed
ABSENT_SUBMODULE = "it is a git submodule that is not checked out"
TOO_DEEP = f"it lies more than {MAX_FOLDER_DEPTH} folders deep, which is the limit"

_MAX_HOPS = 40  # as Linux


def linked_tree(
    files: list[str],
    link_texts: Mapping[str, str],
    read: Callable[[str], bytes],
    unlisted: Mapping[str, str],
    *,
    from_git: bool,
) -> ListedTree:
    """A tree of `files`, with each link (path -> the text it holds) standing for what it leads to."""
    refused = dict(unlisted)
    plain = ListedTree(_shallow(files, refused), read, unlisted=refused, from_git=from_git)
    if not link_texts:
        return plain
    links = _Links(plain, link_texts)
    aliases: dict[str, str] = {}
    followed: dict[str, str] = {}
    for link in sorted(link_texts):
        reach = links.follow(link, room=MAX_LINKED_FILES - len(aliases) - len(followed) - len(refused))
        aliases |= reach.aliases
        followed |= reach.followed
        refused |= reach.refused
    return ListedTree(
        [*plain.walk(ROOT), *_shallow(list(aliases), refused)],
        lambda path: read(aliases.get(path, path)),
        links=followed,
        unlisted=refused,
        from_git=from_git,
    )


def _shallow(files: list[str], refused: dict[str, str]) -> list[str]:
    """Return the files within the limit of depth. The folders that hold the others are noted in `refused`."""
    deep = {path for path in files if len(path) > 2 * MAX_FOLDER_DEPTH and path.count("/") > MAX_FOLDER_DEPTH}
    refused.update(("/".join(path.split("/")[: MAX_FOLDER_DEPTH + 1]), TOO_DEEP) for path in deep)
    return [path for path in files if path not in deep] if deep else files


class _Reach(NamedTuple):
    """What one link adds to the tree, each by its path through that link."""

    aliases: dict[str, str]  # files, with the path that each really has
    followed: dict[str, str]  # links, with their targets
    refused: dict[str, str]  # links, with the reason


class _Links:
    def __init__(self, plain: ListedTree, link_texts: Mapping[str, str]) -> None:
        self._plain = plain
        self._only_links = ListedTree(link_texts, plain.read)
        self._targets = {link: _resolve(link, link_texts) for link in link_texts}

    def follow(self, start: str, room: int) -> _Reach:
        reach = aliases, followed, refused = _Reach({}, {}, {})
        pending: list[tuple[str, str, tuple[str, ...]]] = [(start, start, ())]
        while pending:
            name, link, passed = pending.pop()
            target = self._targets[link]
            if target is None or any(is_within(place, target) for place in (*passed, link)):
                refused[name] = f"{A_LINK} that leads back to itself"
            elif leaves_tree(target):
                refused[name] = f"{A_LINK} that leaves the repository"
            elif self._plain.is_file(target):
                aliases[name] = followed[name] = target
            elif self._plain.is_dir(target) or self._only_links.is_dir(target):
                files, inner = self._plain.walk(target), self._only_links.walk(target)
                if len(aliases) + len(files) > room:
                    return _refusal(start, f"past the limit of {MAX_LINKED_FILES:,} files that links may add")
                if len(followed) + len(refused) + len(pending) + len(inner) > MAX_NESTED_LINKS:
                    return _refusal(start, f"that leads to more than {MAX_NESTED_LINKS:,} others, which is the limit")
                followed[name] = target
                aliases.update((f"{name}/{relative(path, target)}", path) for path in files)
                pending += [(f"{name}/{relative(path, target)}", path, (*passed, link)) for path in inner]
            else:
                refused[name] = f"{A_LINK} to a missing or ignored file"
        return reach


def _refusal(link: str, why: str) -> _Reach:
    return _Reach({}, {}, {link: f"{A_LINK} {why}"})


def _resolve(link: str, link_texts: Mapping[str, str]) -> str | None:
    """Where a link ends, with every link on the way followed; None for a loop."""
    place, parts, hops = ROOT, link.split("/")[::-1], 0
    while parts and not leaves_tree(place):
        place = join(place, parts.pop())
        if place in link_texts:
            hops += 1
            text = link_texts[place]
            if hops > _MAX_HOPS:
                return None
            if leaves_tree(text) and not text.startswith(".."):
                return text
            place = parent(place)
            parts += text.split("/")[::-1]
    return place
