"""Which tags may mark a distribution's releases, by their spelling alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from packaging.version import Version

from nslint.model.distribution import Distribution
from nslint.model.names import normalise
from nslint.model.paths import basename
from nslint.releases.versions import parsed_version

_VERSION_START = re.compile(r"(?:^|[-_/@=]+)[vV]?\.?(?=\d+\.\d)")
_GENERAL_WORDS = frozenset({"python", "py", "pypi", "release", "releases", "rel", "version", "pkg", "package"})


class Tag(NamedTuple):
    name: str
    is_own: bool  # it names the distribution; any other stands for the whole repository


class Tags:
    """`patterns` are configured spellings, with `{version}` and perhaps `{name}` or `{folder}`."""

    def __init__(self, tags: Iterable[str], distributions: Sequence[Distribution], patterns: Sequence[str]) -> None:
        self._tags = sorted(tags)
        self._patterns = patterns
        self._by_label = {} if patterns else _by_label(self._tags)
        self._shared = [(version, Tag(tag, False)) for version, tag in self._by_label.get("", ())]
        self._shared_by_version = _by_version(self._shared)
        self._labels = _assign_labels(self._by_label.keys() - {""}, distributions)

    def of(self, distribution: Distribution) -> dict[Version, list[Tag]]:
        """Return a distribution's tags by version, ascending. Its own come before those of the repository."""
        if self._patterns:
            return _by_version(self._configured(distribution))
        labels = sorted(self._labels.get(distribution.path, ()))
        own = [(version, Tag(tag, True)) for label in labels for version, tag in self._by_label[label]]
        return _by_version([*own, *self._shared]) if own else self._shared_by_version

    def _configured(self, distribution: Distribution) -> Iterator[tuple[Version, Tag]]:
        name = "[-_.]+".join(normalise(distribution.name).split("-"))
        folder = re.escape(basename(distribution.path))
        values = {"{name}": name, "{folder}": folder, "{version}": "(.+)", "*": ".*?"}
        for pattern in self._patterns:
            parts = re.split(r"(\{\w+\}|\*)", pattern)
            spelling = re.compile("".join(values.get(part) or re.escape(part) for part in parts), re.IGNORECASE)
            is_own = pattern not in ("{version}", "v{version}")
            for match in filter(None, map(spelling.fullmatch, self._tags)):
                if version := parsed_version(match[1]):
                    yield version, Tag(match[0], is_own)


def _by_label(tags: Iterable[str]) -> dict[str, list[tuple[Version, str]]]:
    """Group the tags that end in a version by their label, which is what stands before it."""
    groups: dict[str, list[tuple[Version, str]]] = {}
    for tag in tags:
        for start in _VERSION_START.finditer(tag):
            if version := parsed_version(tag[start.end() :]):
                groups.setdefault(_label(tag[: start.start()]), []).append((version, tag))
                break
    return groups


def _assign_labels(labels: set[str], distributions: Sequence[Distribution]) -> dict[str, list[str]]:
    """Return each distribution's labels, by its folder. A label belongs to the one distribution that it fits best."""
    fits: dict[str, list[tuple[int, str]]] = {}
    for distribution in distributions:
        for label, distance in _labels_of(distribution).items():
            fits.setdefault(label, []).append((distance, distribution.path))
    by_folder: dict[str, list[str]] = {}
    for label in labels & fits.keys():
        (distance, folder), *others = sorted(fits[label])
        if not others or others[0][0] > distance:
            by_folder.setdefault(folder, []).append(label)
    return by_folder


def _by_version(tags: Iterable[tuple[Version, Tag]]) -> dict[Version, list[Tag]]:
    found: dict[Version, list[Tag]] = {}
    for version, tag in sorted(tags, key=lambda pair: pair[0]):
        found.setdefault(version, []).append(tag)
    return found


def _label(text: str) -> str:
    """`checkpointpostgres` for `checkpoint-postgres`, and for `release/python-checkpoint_postgres`."""
    return "".join(word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _GENERAL_WORDS)


def _labels_of(distribution: Distribution) -> dict[str, int]:
    """The labels that may stand for a distribution, each with how far it is from saying so outright."""
    words, folders = normalise(distribution.name).split("-"), distribution.path.split("/")
    labels = {_label("-".join(words[start:])): 2 for start in range(1, len(words))}
    labels |= {_label("/".join(folders[start:])): 1 for start in range(len(folders))}
    return labels | {_label(distribution.name): 0}
