"""Split an importer into cases, where markers make its requirements on siblings differ by Python or by platform."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from nslint.analysis.wheels import Wheels
from nslint.model.distribution import Distribution
from nslint.model.names import required_name
from nslint.model.settings import PythonVersion
from nslint.requirements.markers import PLATFORMS, holds_on


class MarkerCase(NamedTuple):
    importer: Distribution  # with only the requirements and the Pythons of this case
    example: str = ""  # such as "Python 3.10 on Linux"; empty where there is only one case


class MarkerCases:
    def __init__(self, today: Wheels, sibling_names: Collection[str]) -> None:
        self._requirements = today.requirements
        self._sibling_names = sibling_names
        marked = {folder: self._marked(member) for folder, member in today.distributions.items()}
        self._marked_by_folder = {folder: texts for folder, texts in marked.items() if texts}

    def of(self, importer: Distribution) -> Iterator[MarkerCase]:
        """The markers of the siblings that the importer brings count too."""
        marked = self._marked(importer)
        for folder, texts in self._marked_by_folder.items():
            if self._requirements.brings(importer.path, folder):
                marked += texts
        if not marked:
            yield MarkerCase(importer)
            return
        pythons = self._requirements.pythons_of(importer.path)
        systems_by_unused: dict[frozenset[str], list[tuple[PythonVersion, dict[str, str]]]] = {}
        for python, platform in product(pythons, PLATFORMS):
            unused = frozenset(text for text in marked if not holds_on(text.rpartition(";")[2], python, platform))
            systems_by_unused.setdefault(unused, []).append((python, platform))
        for unused, systems in systems_by_unused.items():
            other_pythons = sorted(set(pythons).difference(python for python, _ in systems))
            (major, minor), platform = systems[0]
            example = f"Python {major}.{minor} on {platform['platform_system'].replace('Darwin', 'macOS')}"
            yield MarkerCase(_without(importer, unused, other_pythons), example if len(systems_by_unused) > 1 else "")

    def _marked(self, member: Distribution) -> list[str]:
        """Return a member's requirements on siblings that have a marker."""
        return [text for text in member.metadata.requires if ";" in text and required_name(text) in self._sibling_names]


def _without(importer: Distribution, requirements: Collection[str], pythons: Sequence[PythonVersion]) -> Distribution:
    metadata = importer.metadata
    kept = tuple(text for text in metadata.requires if text not in requirements)
    clauses = [metadata.requires_python, *(f"!={major}.{minor}.*" for major, minor in pythons)]
    return replace(importer, metadata=metadata._replace(requires=kept, requires_python=",".join(filter(None, clauses))))
