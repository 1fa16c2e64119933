"""An environment that a team really uses: one exact plan, and what else stands on `sys.path`."""

from typing import Literal, NamedTuple

from nslint.model.installs import Plan

ImportMode = Literal["prepend", "append", "importlib"]


class CollectionClash(NamedTuple):
    """pytest gives a file an import name that something else has taken."""

    name: str  # the name that is taken
    path: str  # the file that wants it: a test package's `__init__.py`, a test file or a `conftest.py`
    lost: str  # the first collected file that does not load as itself; empty where the loser is `holder`
    holder: str  # the file that has the name; empty for the standard library
    is_certain: bool  # false where a conftest.py decides in code what is collected


class PytestRun(NamedTuple):
    folder: str  # where pytest is started
    import_mode: ImportMode
    given_path: tuple[str, ...]  # the front of `sys.path` before it starts
    prepended: tuple[str, ...]  # the folders that it puts at the front of `sys.path`, the first one first
    appended: tuple[str, ...]  # and those that it puts at the end
    clashes: tuple[CollectionClash, ...]


class Environment(NamedTuple):
    name: str
    plan: Plan
    python_path: tuple[str, ...] = ()  # ahead of the standard library: working directory, pytest's folders, PYTHONPATH
    pytest: PytestRun | None = None

    @property
    def given_path(self) -> tuple[str, ...]:
        """`python_path` without what pytest adds."""
        return self.pytest.given_path if self.pytest else self.python_path

    @property
    def appended_path(self) -> tuple[str, ...]:
        """The folders behind all that is installed."""
        return self.pytest.appended if self.pytest else ()
