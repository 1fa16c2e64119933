"""The effective configuration, as the engine and the rules see it."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from nslint.model.findings import Severity
from nslint.model.installs import Mode
from nslint.model.roles import Role
from nslint.model.viewpoint import Viewpoint

Style = Literal["native", "pkgutil"]
Format = Literal["text", "concise", "json", "github", "sarif", "gitlab", "markdown", "html"]
PythonVersion = tuple[int, int]


class Namespace(NamedTuple):
    """A level that is declared to be shared, also with distributions that are not in sight."""

    style: Style
    stub_shipped: bool | None = None  # whether wheels hold the pkgutil `__init__.py`; None for either
    template: str | None = None  # the text that a fix writes into a new `__init__.py`
    host: str | None = None  # the name of the distribution whose real `__init__.py` belongs at this level


class StatedPackages(NamedTuple):
    """A distribution's contents, stated by hand where they cannot be worked out."""

    packages: tuple[str, ...]  # dotted names of packages (with all below them) and modules
    root: str = "."  # the folder that holds them, relative to the distribution's


class NamedEnvironment(NamedTuple):
    """An environment as the configuration describes it. Paths are relative to the root."""

    extends: str | None = None  # an environment read from a workspace or a requirements file
    install: tuple[tuple[Mode, str], ...] = ()  # a mode, and a pattern of distribution folders
    python_path: tuple[str, ...] = ()
    working_directory: str | None = None
    pytest: str | None = None  # the folder that pytest runs in: its `pythonpath` and test folders join `sys.path`


class HistoryRequest(NamedTuple):
    """A request to read the siblings' releases from git."""

    root: Path  # absolute
    is_demanded: bool  # by `--releases`, so that it is an error if they cannot be read
    base: str | None = None  # with `--since`, the commit at which the branch began
    changed: frozenset[str] | None = None  # the normalised names of the distributions to look at; None for all


class Settings(NamedTuple):
    target_python: PythonVersion = sys.version_info[:2]
    is_python_given: bool = False  # `target-python` is set
    rules: frozenset[str] = frozenset()  # those that run
    severities: Mapping[str, Severity] = {}
    include: tuple[str, ...] = ()  # gitignore-style patterns of project folders to keep, though they look like samples
    exclude: tuple[str, ...] = ()  # and of those to set aside
    roles: Mapping[str, Role] = {}  # by such a pattern; the last that matches decides
    stated: Mapping[str, StatedPackages] = {}  # by distribution folder
    namespaces: Mapping[str, Namespace] = {}
    top_level: tuple[str, ...] | None = None  # the only top-level names that wheels may ship
    application_names: tuple[str, ...] = ("app", "src", "main", "agent", "server")
    environments: Mapping[str, NamedEnvironment] = {}
    release_tags: tuple[str, ...] = ()  # spellings, in place of the usual ones
    history: HistoryRequest | None = None
    viewpoint: Viewpoint = Viewpoint()  # from where sentences name paths; the command line gives it


class Ignore(NamedTuple):
    """Findings of one rule that the configuration accepts."""

    rule: str
    path: str  # a file, a folder or a glob, from the root
    declared_in: str
    line: int
