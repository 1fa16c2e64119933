"""What the wheels tell about a finding's files: which modules they are, and which other file takes their place."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from nslint.model.distribution import Distribution
from nslint.model.findings import Claim, Finding, Instance
from nslint.model.names import lineage, module_name


class Hider(NamedTuple):
    path: str
    is_own: bool  # it belongs to the distribution whose module is lost


class _Index(NamedTuple):
    claims: dict[tuple[str, str], Claim]  # by distribution and module
    instances: dict[str, Instance]  # by import name


class ShippedFiles:
    def __init__(self, distributions: Mapping[str, Distribution]) -> None:
        self._distributions = distributions
        self._wheel_paths: dict[str, dict[str, str]] = {}  # by distribution and source file
        self._indexes: dict[int, _Index] = {}  # by the identity of a finding

    def modules(self, finding: Finding) -> list[str]:
        """The import names that suffer from a finding, or whose code has the fault."""
        names = [claim.module for claim in (*finding.hidden, *finding.skipped)]
        names += (broken.name for broken in finding.breaks if broken.kind in ("absent", "module"))
        if finding.failure:
            names.append(finding.failure.module)
        for blamed in (Instance(finding.path, finding.level, finding.distribution), *finding.instances):
            names.append(module_name(self._wheel_path(blamed)) or "")
        return list(dict.fromkeys(filter(None, names)))

    def hider(self, finding: Finding, folder: str, modules: list[str]) -> Hider:
        """The file that hides a distribution's modules.

        Of two files that collide a finding blames one, but each hides the other.
        """
        index = self._index(finding)
        for module in modules:
            claim = index.claims.get((folder, module))
            if claim and (rival := self._colliding_file(claim, index)):
                return Hider(rival, is_own=False)
        return Hider(finding.path, is_own=finding.distribution == folder)

    def _colliding_file(self, claim: Claim, index: _Index) -> str | None:
        """What another install of the claim ships as the lost module, or else as the nearest package above it."""
        contested = [name for name in lineage(claim.module) if name in index.instances]
        if not contested:
            return None
        wheel_path = self._wheel_path(index.instances[contested[-1]])
        for _, folder in reversed(claim.install):
            if folder != claim.distribution and (source := self._distributions[folder].files.get(wheel_path)):
                return source
        return None

    def _index(self, finding: Finding) -> _Index:
        if id(finding) not in self._indexes:
            claims = {(claim.distribution, claim.module): claim for claim in finding.hidden}
            self._indexes[id(finding)] = _Index(claims, {instance.name: instance for instance in finding.instances})
        return self._indexes[id(finding)]

    def _wheel_path(self, file: Instance) -> str:
        """Where its distribution's wheel has a source file; empty if nowhere."""
        folder = file.distribution
        if folder not in self._wheel_paths:
            files = self._distributions[folder].files if folder in self._distributions else {}
            self._wheel_paths[folder] = {source: path for path, source in files.items()}
        return self._wheel_paths[folder].get(file.path, "")
