"""Ruling patterns out by their fixed text selects what pathspec alone does."""

import random

from pathspec import GitIgnoreSpec

from nslint.backends.gitignore import matching
from tests.backends.random_projects import Layout
from tests.support.real import SCALE

ODD = ["", "# core.py", " core.py", "core.py  ", "[!c]ore.py", "**", "!*/", "/", "a.b/**/", r"\#x", "c?re.[p]y"]
ODD += ["*.p[xy]", "!*.[pq][xy]", "[a-d]ore.py", r"\[c]ore.py"]
ODD += ["/**/core.py", "!/src/", "src/ ", "src//*"]


def test_the_same_paths_are_selected():
    for seed in range(300 * SCALE):
        layout = Layout(random.Random(seed))
        patterns = [*layout.some(layout.ignore_pattern, 6), *layout.rng.sample(ODD, 3)]
        layout.rng.shuffle(patterns)
        paths = [*layout.files, *(f"{folder}/" for folder in layout.folders)]
        expected = set(filter(GitIgnoreSpec.from_lines(patterns).match_file, paths))
        assert matching(patterns, paths, ".gitignore") == expected, patterns
