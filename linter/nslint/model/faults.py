"""What the search hands to the rules: a culprit file, what is lost through it, and the kind of fault that this is."""

from enum import Enum, auto
from typing import NamedTuple

from nslint.model.findings import Claim


class FaultKind(Enum):
    """Exactly one rule speaks for each kind. `search/classify_fault.py` decides which kind a fault has."""

    STDLIB_NAME = auto()  # the standard library has the name
    NEEDS_PKG_RESOURCES = auto()  # an `__init__.py` calls `declare_namespace`, and `pkg_resources` is not there
    PTH_OVERWRITTEN = auto()  # two editable installs write one `.pth` file
    EDITABLE_LACKS_MODULE = auto()  # the wheel has it, and the distribution's own editable install does not
    EDITABLE_PREEMPTED = auto()  # a bare folder is found before the editable install's finder is asked
    INIT_PREEMPTED = auto()  # the same, where all that is lost is the code of an `__init__.py`
    INIT_REPLACED = auto()  # another distribution's `__init__.py` runs in place of this one
    ACCIDENTAL_NAME = auto()  # distributions that nothing installs together have a name in common
    MODULE_AGAINST_FOLDER = auto()  # one distribution has `name.py`, another `name/`
    NAMESPACE_PACKAGES = auto()  # a `-nspkg.pth` file fixes the package's folders at start-up
    FINDER_IN_FRONT = auto()  # an editable install's finder answers for the name before Python looks anywhere else
    EXTEND_PATH_MISSES_FINDER = auto()  # `extend_path` cannot see a portion that only a finder serves
    HOST_WITHOUT_EXTEND_PATH = auto()  # the host's `__init__.py` shuts its plugins out
    STUB_WITHOUT_EXTEND_PATH = auto()  # a plain `__init__.py` among those that call `extend_path`
    SAME_FILE = auto()  # several wheels write one file, with different code
    RIVAL_PACKAGES = auto()  # every distribution has a regular package of the name
    STRAY_INIT = auto()  # a plain `__init__.py` where the others have none


class Fault(NamedTuple):
    """One thing that is wrong with one file. A file with two things wrong has two faults."""

    kind: FaultKind
    path: str  # the culprit
    distribution: str  # the culprit's; empty where the file belongs to none
    level: str  # the import name at which things go wrong
    hidden: tuple[Claim, ...]
    skipped: tuple[Claim, ...]
    hidden_count: int  # above `len(hidden)` where some victims stand under another culprit
    is_error: bool
    environments: tuple[str, ...] = ()  # the declared environments that suffer from it
    rival: str = ""  # what wins over the culprit or its victim: a file, a distribution or a folder
    shuts_portions_out: bool = False  # the culprit is an `__init__.py` that `extend_path` would open
    masked_by: str | None = None  # with everything installed editable nothing is lost, because this one comes first

    @property
    def claims(self) -> tuple[Claim, ...]:
        return self.hidden + self.skipped
