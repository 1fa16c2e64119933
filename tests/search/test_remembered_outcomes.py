"""The search simulates one of each kind of distribution. Those that only look alike must not share an outcome."""

import pytest

from tests.support.acme import found
from tests.support.trees import project, write


@pytest.mark.parametrize("other", ["aaa", "zzz"])
def test_a_name_of_the_standard_library_is_not_like_any_other(tmp_path, other):
    write(tmp_path, project("a", {f"{other}/__init__.py": "x = 1\n"}) | project("b", {"json/__init__.py": "x = 1\n"}))
    assert found(tmp_path) == [("stdlib-shadow", "error", "b/src/json/__init__.py")]
