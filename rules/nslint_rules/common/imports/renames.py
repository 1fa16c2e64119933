"""The shipped module that an absent name most likely stands for."""

from __future__ import annotations

from nslint.analysis.shipped import module_in
from nslint.evidence import Evidence
from nslint.model.names import lineage, parent_name


def similar_module(evidence: Evidence, folder: str, name: str, but: str = "") -> str | None:
    """A module of a like name in the same package, or else the only one of that name elsewhere in the wheel."""
    from difflib import get_close_matches  # a healthy repository never asks

    shipped = evidence.import_scan.shipped
    missing = next((step for step in lineage(name) if not shipped.holders(step)), name)
    package, _, stem = missing.rpartition(".")
    nearby = {
        each.rpartition(".")[2]: each + name.removeprefix(missing)
        for holder in {folder, *shipped.holders(package)}
        for each in modules_of(evidence, holder)
        if parent_name(each) == package and each != but
    }
    for match in get_close_matches(stem, sorted(nearby), cutoff=0.75):
        if shipped.holders(nearby[match]):
            return nearby[match]
    last = name.rpartition(".")[2]
    moved = [each for each in modules_of(evidence, folder) if each.rpartition(".")[2] == last and each != but]
    return moved[0] if len(moved) == 1 else None


def modules_of(evidence: Evidence, folder: str) -> list[str]:
    packages = evidence.import_scan.shipped.packages(folder)
    return [module_in(folder, package, *item).name for package in packages for item in packages[package].items()]
