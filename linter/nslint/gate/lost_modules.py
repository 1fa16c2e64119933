"""The modules that a wheel has lost since an earlier commit, though their source files are still there."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

from nslint.gate.baseline_facts import LOST_MODULE, instances_of
from nslint.gate.moves import Moves, Pair
from nslint.model.errors import FileError
from nslint.model.findings import Finding, Instance, Report
from nslint.model.names import module_name, outermost_of, top_name
from nslint.model.paths import basename, is_within
from nslint.model.support import is_support
from nslint.model.viewpoint import Viewpoint
from nslint.model.wording import counted, listed
from nslint.pysource.parsing import parse_python
from nslint.pysource.path_effect import classify
from nslint.repository import Repository

STRAY_TOP_LEVEL = "stray-top-level"  # its remedy is to take names out of a wheel

Modules = Mapping[str, str]  # import name -> source file


class LostModules:
    def __init__(self, repository: Repository, moves: Moves) -> None:
        self._repository = repository
        self._moves = moves
        self._lost = {pair: modules for pair in moves.pairs if (modules := self._lost_by(pair))}

    def __bool__(self) -> bool:
        return bool(self._lost)

    def findings(self, earlier: Report, ref: str, viewpoint: Viewpoint) -> Iterator[Finding]:
        """Yield a finding for each wheel that lost modules, but for those that the `earlier` report objected to."""
        files = {self._moves.path(instance.path) for finding in earlier.findings for instance in instances_of(finding)}
        strays = {
            (instance.distribution, instance.name)
            for finding in earlier.findings
            if finding.rule == STRAY_TOP_LEVEL
            for instance in instances_of(finding)
        }
        for pair, modules in self._lost.items():
            wanted = {
                name: source
                for name, source in modules.items()
                if source not in files and (pair.old.path, top_name(name)) not in strays
            }
            if wanted:
                yield _finding(pair, wanted, ref, viewpoint)

    def _lost_by(self, pair: Pair) -> Modules:
        """Return the modules that a wheel has lost. None counts where it is not fully known: `undetermined` says so."""
        if pair.new.set_aside is not None or pair.old.doubts or pair.new.doubts:
            return {}
        gone = pair.old.files.keys() - pair.new.files.keys()
        modules = {name: self._moves.path(pair.old.files[path]) for path in gone if (name := module_name(path))}
        if not modules:
            return {}
        names, sources = set(map(module_name, pair.new.files)), set(pair.new.files.values())
        return {
            name: source
            for name, source in sorted(modules.items())
            if name not in names  # as a package in place of a module, say
            and source not in sources  # under another name
            and not _is_test_or_sample(name)
            and self._holds_code(source)
            and name not in self._taken_over
        }

    @cached_property
    def _taken_over(self) -> set[str | None]:
        """The modules that some wheel has gained."""
        earlier = {pair.new.path: pair.old.files for pair in self._moves.pairs}
        gained = (member.files.keys() - earlier.get(member.path, {}).keys() for member in self._repository.kept)
        return {module_name(path) for paths in gained for path in paths}

    def _holds_code(self, source: str) -> bool:
        """Whether a source file is there and would be missed. An `__init__.py` that only marks its folder is not."""
        tree = self._repository.tree
        if basename(source) != "__init__.py" or not tree.is_file(source):
            return tree.is_file(source)
        try:
            return classify(parse_python(tree.read(source), source)).matters
        except FileError:
            return True


def _is_test_or_sample(name: str) -> bool:
    """Whether a module is a test or sample. Inside a package, `testing` or `scripts` may well be on offer."""
    top, *below = name.split(".")
    return is_support(top) or any(part in ("tests", "conftest") or part.startswith("test_") for part in below)


def _finding(pair: Pair, modules: Modules, ref: str, viewpoint: Viewpoint) -> Finding:
    old, new = pair
    outermost = outermost_of(modules)
    notes = [f"Still in the repository: {listed(list(map(viewpoint.path, modules.values())), 2)}."]
    if old.backend != new.backend:
        notes.append(f"The backend was {old.backend}, and {new.backend} chooses the files in another way.")
    elif new.selection.cause:
        notes.append(f"{new.selection.cause}.")
    # A project names the files that it excludes, and those that it takes from outside its folder.
    looks_meant = old.backend == new.backend and all(
        source in new.selection.excluded or not is_within(source, new.path) for source in modules.values()
    )
    return Finding(
        rule=LOST_MODULE,
        severity="warning" if looks_meant else "error",
        path=new.project_file,
        message=f"the wheel has lost {counted(len(modules), 'module')} since {ref}: {listed(outermost)}",
        level=outermost[0],
        distribution=new.path,
        notes=tuple(notes),
        remedy="ship them again through the project's settings, or delete the files if they are no longer wanted",
        instances=tuple(Instance(new.project_file, name, new.path) for name in outermost),
    )
