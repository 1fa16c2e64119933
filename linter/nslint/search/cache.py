"""The results of a search that hold for any tree. Trying a fix searches much the same repository again."""

from typing import NamedTuple

from nslint.importsystem.sources import Readings
from nslint.search.exposure import Shape, ShapeKey
from nslint.search.names import NameTree


class Behaviour(NamedTuple):
    """All that tells one install from another, as far as one victim's import goes."""

    shape: Shape
    is_twin: bool = False  # it has the victim's own code under the victim's name
    # The rest is set for the victim's own install alone.
    victim_depth: int = 0
    is_stdlib_name: bool = False
    is_built_in_name: bool = False
    offers_victim: tuple[bool, ...] = ()  # for each file that it offers for the name, whether that is the victim's


class PthPosition(NamedTuple):
    rank: int  # among the names of a plan's `.pth` files; equal where two installs write one file
    install: int  # the position, in the plan, of the install that writes it


class PlanPattern(NamedTuple):
    """A plan, without the names of its distributions."""

    behaviours: tuple[int, ...]
    pth_files: tuple[PthPosition, ...]  # empty where their order is that of the installs


class Blame(NamedTuple):
    """Whose file loses a victim, and at which depth of the victim's name."""

    owner: int  # a distribution; in a pattern, its position
    depth: int


class UnorderedInstalls(NamedTuple):
    """A cache key: the numbered behaviours of the victim's install and of the installs beside it."""

    own: int
    others: frozenset[int]


class UnorderedDistributions(NamedTuple):
    """A cache key: the signatures of the victim's distribution and of those beside it."""

    own: int
    others: tuple[int, ...]
    in_one_mode: bool  # leaves out the plans that mix editables and wheels


class TrialPattern(NamedTuple):
    """All that the outcome of trying a set of distributions depends on."""

    mixing: str
    possible_modes: tuple[str, ...]
    own: int
    own_position: int
    others: tuple[int, ...]  # signatures, in the order of `sys.path`
    wanted: Blame | None


class SearchCache:
    def __init__(self) -> None:
        self.readings = Readings()
        self.first_walk: NameTree | None = None  # of the repository without any fix
        self.shapes: dict[ShapeKey, Shape] = {}
        self.behaviours: dict[Behaviour, int] = {}  # numbered, since numbers are quick to compare
        self.signatures: dict[tuple[int, ...], int] = {}  # a number for a distribution's behaviour in each mode
        self.blames: dict[PlanPattern, Blame | None] = {}
        self.installs_can_lose: dict[UnorderedInstalls, bool] = {}  # in some order
        self.distributions_can_lose: dict[UnorderedDistributions, bool] = {}  # all together, in some modes and order
        self.any_two_can_lose: dict[UnorderedDistributions, bool] = {}  # none, one or two of them
        self.fruitless: set[TrialPattern] = set()
