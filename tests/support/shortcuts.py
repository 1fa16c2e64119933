"""Make the search treat a small repository as it does a large one, so that brute force can judge its shortcuts."""

from nslint.importsystem import locations
from nslint.search import rivals, suspects

SIZES = ("small", "as if large")


def search_as(size, monkeypatch):
    if size == "as if large":
        monkeypatch.setattr(rivals, "MOST_TRIED_SINGLY", 0)
        monkeypatch.setattr(suspects, "MOST_PAIRS_LISTED", 0)
        monkeypatch.setattr(locations, "LONGEST_UNINDEXED", 0)
