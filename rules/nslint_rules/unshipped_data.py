from __future__ import annotations

import glob
import posixpath
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from nslint.analysis.shipped import ShippedModule
from nslint.analysis.starts import is_meant_for_import, packages_of
from nslint.analysis.wheels import is_built
from nslint.backends.project import PROJECT_FILES
from nslint.discovery.signs import without_comments
from nslint.evidence import Evidence
from nslint.files.toml import toml_literal
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.failures import Failure
from nslint.model.findings import Finding, Instance
from nslint.model.paths import ROOT, ancestors, basename, join, parent, prefix, relative
from nslint.pysource.parsing import parse_python
from nslint.rule import Rule

if TYPE_CHECKING:
    from nslint.analysis.data_files import DataFile

_MARKER = "py.typed"
# Besides setuptools, the backends whose readers know every data file of a wheel, each with what makes it ship one.
_REMEDIES = {
    "hatchling": "widen the wheel's `include` or narrow its `exclude`; if .gitignore names it, list it in `artifacts`",
    "poetry": 'narrow `exclude`, or list it under tool.poetry.include with `format = ["sdist", "wheel"]`',
    "pdm": "narrow `excludes` in tool.pdm.build, or widen `includes` where that is set",
    "uv": "narrow `wheel-exclude` or `source-exclude` in tool.uv.build-backend",
    "flit": "move it into the package's folder",
}
_WHY_MARKER = "mypy ignores the annotations of an installed package that has no such file in its own folder."
# Secrets and state of one machine, which are not to be published.
_LOCAL_FILE = re.compile(r"(?:^|/)\.env(?:\.\w+)?$|\.(?:sqlite3?|log)$")
_WORD_BEFORE_QUOTE = re.compile(rb"""(?<![^\s"'/\\}])([^\s"'/\\}]+)/?["']""")
_PACKAGE_DATA = r"(?<![\w-])package[-_]data\b"
_REBUILD = "have the project ship it, and build the wheel again"


class _Lacking(NamedTuple):
    module: ShippedModule
    file: DataFile
    source: str  # where the file lies, or would lie


def check(evidence: Evidence) -> Iterator[Finding]:
    wheels = evidence.imports.wheels
    markers = (
        {path for path in evidence.tree.walk(ROOT) if path.endswith(f"/{_MARKER}")} if evidence.authored else set()
    )
    for folder, distribution in wheels.distributions.items():
        is_predicted = distribution.backend in ("setuptools", *_REMEDIES) and distribution.selection.data_files_known
        if distribution.doubts or not (is_predicted or is_built(distribution)):
            continue
        if evidence.imports.surveyed[folder].data_readers:
            yield from _opened_files(evidence, distribution)
        if folder not in wheels.from_index:
            yield from _misplaced_marker(evidence, distribution)
        if markers and not is_built(distribution):
            yield from _dropped_marker(evidence, distribution, markers)


def _opened_files(evidence: Evidence, distribution: Distribution) -> Iterator[Finding]:
    found = list(_lacking(evidence, distribution))
    loaded = evidence.imports.loaded_modules(distribution) if found else {}
    found = [lack for lack in found if lack.module.name in loaded or is_meant_for_import(lack.module.name)]
    found.sort(key=lambda lack: (lack.file.use != "read on import", lack.module.name not in loaded))
    by_path = {lack.file.path: lack for lack in reversed(found)}
    holding = {folder for path in by_path for folder in ancestors(path)} - {ROOT}
    for path, (module, file, source) in by_path.items():
        if path in holding:
            continue  # a folder, of which a file is named as well
        on_import = file.use == "read on import"
        start = loaded.get(module.name) if on_import else None
        importing = start.module if start else module.name
        notes = [f"After an install, `import {importing}` fails with FileNotFoundError."] if on_import else []
        if not is_built(distribution):
            shown = evidence.shown(source)
            notes.append(f"{shown} exists, so an editable install and tests in the source tree do not notice.")
        yield Finding(
            rule=RULE.name,
            severity="error" if start else "warning",
            path=module.source,
            line=file.line,
            message=f"{module.name} {'uses' if file.use == 'named' else 'reads'} {path}, which the wheel leaves out",
            level=f"{module.package}:{posixpath.relpath(path, module.package.replace('.', '/') or '.')}",
            distribution=distribution.path,
            notes=tuple(notes),
            concerns="wheel",
            remedy=_how_to_ship(evidence, distribution, path, source),
            instances=(Instance(distribution.project_file, path, distribution.path),),
            failure=Failure(
                kind="data-file", distribution=distribution.path, module=importing if on_import else "", missing=path
            ),
        )


def _how_to_ship(evidence: Evidence, distribution: Distribution, path: str, source: str) -> str:
    """Advice for a data file or a folder of them, by its path in the wheel and in the tree."""
    if is_built(distribution) or distribution.backend != "setuptools":
        return _REMEDIES.get(distribution.backend, _REBUILD)
    packages = evidence.imports.wheels.shipped.packages(distribution.path)
    folder = next((folder for folder in ancestors(path) if packages.get(folder.replace("/", "."))), parent(path))
    pattern = glob.escape(relative(path, folder)) + ("/**/*" if evidence.tree.is_dir(source) else "")
    # The setting in one file overrides that in another.
    files = (join(distribution.path, name) for name in PROJECT_FILES)
    stating = (file for file in files if re.search(_PACKAGE_DATA, without_comments(evidence.tree, file)))
    file = next(stating, distribution.project_file)
    setting = "[tool.setuptools.package-data]" if file.endswith(".toml") else "the `package_data`"
    entry = f"{toml_literal(pattern)} for {toml_literal(folder.replace('/', '.'))}"
    return f"list {entry} in {setting} of {evidence.shown(file)}"


def _lacking(evidence: Evidence, distribution: Distribution) -> Iterator[_Lacking]:
    wheels = evidence.imports.wheels
    names = evidence.imports.surveyed[distribution.path].data_readers
    left_out = None if is_built(distribution) else _names_left_out(evidence, distribution)
    if left_out == set():
        return
    shipped = {place for path in distribution.files for place in (path, *ancestors(path))} - {ROOT}
    for module in filter(None, (wheels.shipped.module(distribution.path, name) for name in names)):
        with suppress(FileError, RecursionError):
            content = evidence.tree.read_once(module.source)
            if left_out is not None and left_out.isdisjoint(_last_words(content)):
                continue
            from nslint.analysis.data_files import data_files  # a healthy repository never gets here

            for file in data_files(parse_python(content, module.source), module):
                source = _source_of(evidence, distribution, file.path)
                if source and file.path not in shipped and _is_left_out(evidence, distribution, file, source):
                    yield _Lacking(module, file, source)


def _names_left_out(evidence: Evidence, distribution: Distribution) -> set[bytes]:
    """The last word of the name of each data file or folder that the wheel lacks. Other modules need no parsing."""
    shipped = set(distribution.files.values())
    folders = {parent(source) for path, source in distribution.files.items() if "/" in path}
    names = set()
    for outermost in (folder for folder in folders if parent(folder) not in folders):
        for path in evidence.tree.walk(outermost):
            if path not in shipped and not path.endswith(".py"):
                names.add(basename(path))
                names.update(map(basename, takewhile(lambda folder: folder not in folders, ancestors(path))))
    return {word for name in names for word in _last_words(f"{name}'".encode(errors="replace"))}


def _last_words(code: bytes) -> list[bytes]:
    """What stands before each quote, back to a slash, space, quote or brace: how a path in a string ends."""
    return _WORD_BEFORE_QUOTE.findall(code)


def _source_of(evidence: Evidence, distribution: Distribution, path: str) -> str | None:
    """Where a path in site-packages comes from. None unless it lies in one of the distribution's packages."""
    packages = evidence.imports.wheels.shipped.packages(distribution.path)
    folder = path
    while folder := folder.rpartition("/")[0]:
        if module_source := next(iter(packages.get(folder.replace("/", "."), {}).values()), None):
            return join(parent(module_source), path.removeprefix(f"{folder}/"))
    return None


def _is_left_out(evidence: Evidence, distribution: Distribution, file: DataFile, source: str) -> bool:
    if _LOCAL_FILE.search(file.path) and file.use != "read on import":
        return False
    below = evidence.tree.walk(source)
    if file.path.endswith(".py") or any(path.endswith("/__init__.py") for path in below):
        return False  # code that is left out is an `unshipped-portion`
    exists = evidence.tree.is_file(source) or evidence.tree.is_dir(source)
    if not is_built(distribution):
        return exists  # what the tree lacks as well is made later, by a build or at run time
    is_in_sibling = any(file.path in member.files for member in evidence.distributions.values())
    return not exists and not is_in_sibling and file.use != "named"


def _misplaced_marker(evidence: Evidence, distribution: Distribution) -> Iterator[Finding]:
    if is_built(distribution):
        beside = [distribution.files[_MARKER]] if _MARKER in distribution.files else []
    else:
        folders = (parent(distribution.project_file), *distribution.source_roots)
        beside = [path for folder in folders if evidence.tree.is_file(path := prefix(folder) + _MARKER)]
    if not beside or any(basename(path) == _MARKER and path != _MARKER for path in distribution.files):
        return
    wheels = evidence.imports.wheels
    modules = (wheels.shipped.module(distribution.path, name) for name in packages_of(wheels, distribution))
    if package := next((module for module in modules if module and module.package == module.name), None):
        folder = package.name.replace(".", "/")
        marker = f"{folder}/{_MARKER}"
        place = marker if is_built(distribution) else evidence.shown(join(parent(package.source), _MARKER))
        yield Finding(
            rule=RULE.name,
            severity="warning",
            path=beside[0],
            message=f"{_MARKER} lies outside the package, so it does not mark {package.name} as typed",
            level=package.name,
            distribution=distribution.path,
            notes=(_WHY_MARKER,),
            remedy=f"move it to {place}",
            common_cause="a misplaced marker",
            concerns="release",
            failure=Failure(kind="data-file", distribution=distribution.path, missing=marker),
        )


def _dropped_marker(evidence: Evidence, distribution: Distribution, markers: Collection[str]) -> Iterator[Finding]:
    """`markers` are all the files of that name in the repository."""
    if any(path.endswith(f"/{_MARKER}") for path in distribution.files):
        return
    inits = (path for path in distribution.files if path.endswith("/__init__.py"))
    for path in sorted(inits):
        package = parent(path).replace("/", ".")
        if (marker := f"{parent(distribution.files[path])}/{_MARKER}") in markers and is_meant_for_import(package):
            yield Finding(
                rule=RULE.name,
                severity="warning",
                path=marker,
                message=f"the wheel leaves out this {_MARKER}, so it does not mark {package} as typed",
                level=package,
                distribution=distribution.path,
                notes=(_WHY_MARKER,),
                remedy=_how_to_ship(evidence, distribution, f"{parent(path)}/{_MARKER}", marker),
                concerns="release",
                failure=Failure(kind="data-file", distribution=distribution.path, missing=f"{parent(path)}/{_MARKER}"),
            )
            return


RULE = Rule(
    "unshipped-data",
    "The wheel leaves out a data file that its code opens, or its py.typed",
    check,
    reads_imports=True,
)
