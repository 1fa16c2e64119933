"""What really fails after which install, for a finding that is not about one distribution hiding another's module."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from nslint.model.installs import Plan

FailureKind = Literal[
    "build",  # building the wheel fails
    "import",  # `import MODULE` raises, because there is no module MISSING: MODULE itself, or one that it imports
    "entry-point",  # loading the entry point that names MODULE raises, because there is no module MISSING
    "from-import",  # `from MODULE import MISSING` raises ImportError
    "data-file",  # the file MISSING, a path in site-packages such as `acme/tax/rates.json`, is not installed
    "listing",  # `pkgutil.iter_modules(MODULE.__path__)` does not list the name MISSING
    "type-check",  # Python imports MODULE, but the type checker ty cannot resolve it
    "uv-sync",  # after `uv sync` in the project, `import MODULE` raises, because there is no module MISSING
    "upgrade",  # after the releases of `mix`, and then each install in turn, the file MISSING is gone
    "conflict",  # the install is refused: the distribution's requirement rules out its sibling MISSING
]


class ReleaseSource(NamedTuple):
    """Where in git an earlier release was built from."""

    name: str
    version: str
    tag: str | None
    commit: str
    folder: str  # from the top of the checkout


class Mix(NamedTuple):
    """An install in which each sibling's version is chosen."""

    releases: tuple[ReleaseSource, ...] = ()
    # Where a build from source would get another version than the release has, pip cannot be left to resolve:
    forced: tuple[str, ...] = ()  # the names of those that are installed without their requirements
    outside: tuple[str, ...] = ()  # and what they require besides siblings


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure:
    """`reproduce` turns it into commands that fail, and `nslint verify` tries it."""

    kind: FailureKind
    distribution: str  # the folder of the distribution that is built and installed; for `uv-sync`, of any project
    module: str = ""  # for `data-file`, the module that opens the file while it is imported, if one does
    missing: str = ""
    # What is installed, in order, besides the wheels of the siblings that these require.
    # Empty for a clean install: the wheel of `distribution`. Of two with one name, the later replaces the earlier.
    install: Plan = ()
    from_sdist: bool = False  # the wheel of `distribution` is made from its sdist, as `uv build` makes it
    mix: Mix | None = None  # with this, no sibling is installed but its releases and those of `install`


BreakageKind = Literal[
    "absent",  # the wheel lacks the module NAME, and all below it
    "module",  # `import NAME` raises, and so does the import of all below it
    "import",  # in the module NAME, the statement that imports IMPORTED is itself at fault
    "entry-point",  # loading the entry point NAME, which is written `GROUP:NAME`, raises
]


class Breakage(NamedTuple):
    """One thing that fails after a clean install of its distribution. It reads the same under any rule or cause."""

    distribution: str  # its folder
    kind: BreakageKind
    name: str
    imported: str = ""
