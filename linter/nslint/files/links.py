"""Follow symbolic links as far as they stay inside the tree."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from nslint.files.tree import ListedTree
from nslint.model.errors import FileError
from nslint.model.limits import MAX_LINKED_FILES
from nslint.model.paths import ROOT, is_within, join, leaves_tree, parent, relative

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
    plain = ListedTree(files, read, unlisted=unlisted, from_git=from_git)
    if not link_texts:
        return plain
    only_links = ListedTree(link_texts, read)
    aliases: dict[str, str] = {}
    followed: dict[str, str] = {}
    refused = dict(unlisted)
    pending: list[tuple[str, str, tuple[str, ...]]] = [(link, link, ()) for link in sorted(link_texts, reverse=True)]
    while pending:
        name, link, passed = pending.pop()
        target = _resolve(link, link_texts)
        if target is None or any(is_within(place, target) for place in (*passed, link)):
            refused[name] = "it is a link that leads back to itself"
        elif leaves_tree(target):
            refused[name] = "it is a link that leaves the repository"
        elif plain.is_file(target):
            aliases[name] = followed[name] = target
        elif plain.is_dir(target) or only_links.is_dir(target):
            followed[name] = target
            aliases.update((f"{name}/{relative(path, target)}", path) for path in plain.walk(target))
            pending += [
                (f"{name}/{relative(inner, target)}", inner, (*passed, link)) for inner in only_links.walk(target)
            ]
        else:
            refused[name] = "it is a link to a missing or ignored file"
        if len(aliases) + len(followed) + len(refused) > MAX_LINKED_FILES:
            raise FileError(name, f"links add more than {MAX_LINKED_FILES:,} files to the tree, which is the limit")
    return ListedTree(
        [*files, *aliases],
        lambda path: read(aliases.get(path, path)),
        links=followed,
        unlisted=refused,
        from_git=from_git,
    )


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
