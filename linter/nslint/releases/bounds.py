"""What requirements say of versions."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from nslint.backends.project import PROJECT_FILES
from nslint.files.toml import Table
from nslint.files.toml_lines import Keys
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.findings import SettingChange
from nslint.model.names import normalise, required_name
from nslint.model.paths import join
from nslint.releases.versions import parsed_version
from nslint.repository import Repository

_PARTS = re.compile(r"(\s*[\w.-]+\s*(?:\[[^\]]*\])?)([^;]*?)(\s*(?:;.*)?)", re.DOTALL)
_POETRY = ("tool", "poetry", "dependencies")
_FROM_BELOW = (">=", ">", "~=", "==", "===")
_RULING_OUT = ("<", "<=", "!=")


@lru_cache(maxsize=8192)
def specifier_of(requirement: str) -> SpecifierSet:
    try:
        return Requirement(requirement.strip()).specifier
    except ValueError:
        return SpecifierSet()


@lru_cache(maxsize=65536)
def admits(requirement: str, version: Version) -> bool:
    return specifier_of(requirement).contains(version, prereleases=True)


def is_met_by(requirement: str, version: Version) -> bool:
    """Whether a requirement admits a version, or the release that a version in development leads to."""
    return admits(requirement, version) or (
        version.is_devrelease and admits(requirement, Version(version.base_version))
    )


def requirements_on(name: str, distribution: Distribution) -> tuple[str, ...]:
    return tuple(text for text in distribution.metadata.requires if required_name(text) == name)


def binding_requirement(name: str, distribution: Distribution) -> str | None:
    """Of a distribution's requirements on a sibling, return the one with the highest lower bound."""
    return max(requirements_on(name, distribution), key=lambda text: lower_bound(text) or Version("0"), default=None)


def requiring(distribution: Distribution, *requirements: str) -> Distribution:
    return replace(distribution, metadata=distribution.metadata._replace(requires=requirements))


def names_prerelease(requirements: Iterable[str]) -> bool:
    """Whether a requirement names a pre-release. Only then does a resolver choose one."""
    return any(specifier_of(text).prereleases for text in requirements)


@lru_cache(maxsize=8192)
def lower_bound(*requirements: str) -> Version | None:
    return max(_named_versions(requirements, _FROM_BELOW), default=None)


def _named_versions(requirements: Iterable[str], operators: Collection[str]) -> Iterator[Version]:
    for text in requirements:
        for clause in specifier_of(text):
            if clause.operator in operators and (version := parsed_version(clause.version.removesuffix(".*"))):
                yield version


def has_upper_bound(requirement: str) -> bool:
    return not admits(requirement, Version("9999999"))


@lru_cache(maxsize=8192)
def contradict(*requirements: str) -> bool:
    """Whether no version meets them all. If one does, so does a version at, or just above, one that they name."""
    tried = [Version("0.0.0.1")]
    for version in _named_versions(requirements, (*_FROM_BELOW, *_RULING_OUT)):
        tried += (version, Version(f"{version.base_version}.0.0.0.1"))
    return not any(all(admits(text, version) for text in requirements) for version in tried)


def with_specifier(requirement: str, specifier: str) -> str:
    """Replace a requirement's versions. The name, the extras and the marker stay as they are written."""
    parts = _PARTS.fullmatch(requirement)
    assert parts is not None
    return parts[1] + specifier + parts[3]


def raised(requirement: str, version: Version) -> str:
    """The requirement with a new lower bound. Its other clauses stay, unless they rule that version out."""
    parts = _PARTS.fullmatch(requirement)
    assert parts is not None
    written = parts[2].strip("() \t")
    clauses = raised_clauses(written, version)
    return with_specifier(requirement, parts[2].replace(written, clauses) if written else clauses)


def raised_clauses(written: str, version: Version) -> str:
    """Give a new lower bound to a list of clauses, such as `>=1.0, <2` or Poetry's `^1.0`."""
    kept, has_bound = [], False
    for clause in filter(str.strip, written.split(",")):
        lead, operator, gap, named = re.findall(r"(?s)(\s*)([<>=!~^]*)(\s*)(.*)", clause)[0]
        if operator in _RULING_OUT:
            if admits(f"x{operator}{named}", version):
                kept.append(clause)
        elif not has_bound:
            has_bound = True
            kept.append(lead + _raised_clause(operator, gap, named.strip(), version))
    if not has_bound:
        kept.insert(0, f">={version}")
    return ",".join(kept).strip()


def _raised_clause(operator: str, gap: str, named: str, version: Version) -> str:
    old = parsed_version(named.removesuffix(".*"))
    if old is None or operator in (">", ">="):
        return f">={gap}{version}"
    if operator in ("==", "===", "=", "") and not named.endswith(".*"):
        return f"{operator}{gap}{version}"
    # The clause also holds some leading parts of the version fixed, and has to hold the same ones.
    fixed = {
        "~=": len(old.release) - 1,
        "~": min(len(old.release), 2),
        "^": next(index for index, part in enumerate(old.release, 1) if part),
    }.get(operator, len(old.release))
    if operator in ("^", "~") or (operator == "~=" and len(version.release) == len(old.release)):
        return f"{operator}{gap}{version}"
    *above, last = (*version.release, *[0] * fixed)[:fixed]
    return f">={gap}{version},<{'.'.join(map(str, (*above, last + 1)))}"


def place_of(repository: Repository, distribution: Distribution, requirement: str) -> tuple[str, int] | None:
    """The file and line that state a requirement. None where code puts it together, or fills in its versions."""
    pyproject = repository.pyprojects.get(distribution.path)
    dynamic = pyproject.peek(list, "project", "dynamic") if pyproject else None
    if dynamic and "dependencies" in dynamic and not specifier_of(requirement):
        return None
    pattern = _pattern_of_line(requirement)
    for file in (*PROJECT_FILES, "requirements.txt"):
        path = join(distribution.path, file)
        with suppress(FileError):
            text = repository.tree.text(path)
            if match := pattern.search(text):
                return path, text.count("\n", 0, match.start()) + 1
    return None


def _pattern_of_line(requirement: str) -> re.Pattern[str]:
    """Match a line that has the requirement's name, and then its lower bound or else no version at all."""
    name = "[-_.]+".join(required_name(requirement).split("-"))
    if clauses := list(specifier_of(requirement)):
        bound = lower_bound(requirement)
        telling = next((clause for clause in clauses if parsed_version(clause.version) == bound), clauses[0])
        rest = rf"(?![\w.-])[^\n#]*?{re.escape(telling.version)}"
    else:
        rest = r"""(?:\[[^\]\n]*\])?(?:\s*;|["']\s*[,\])]|["']?\s*$|["']?\s*=[^\n#]*["']\*["'])"""
    return re.compile(rf"""(?im)^(?![ \t]*(?:#|name\b))(?:[^\n#]*["'=]|)[ \t]*{name}{rest}""")


def line_with_bound(
    repository: Repository, distribution: Distribution, requirement: str, version: Version
) -> tuple[str, SettingChange | None]:
    """The requirement from this version on, as the project writes it. Also the change, if it is to pyproject.toml."""
    pyproject = repository.pyprojects.get(distribution.path) or Table({}, "")
    new = raised(requirement, version)
    for keys, text in _strings(pyproject.peek(dict, "project") or {}, ("project",)):
        if keys[1] in ("dependencies", "optional-dependencies") and text == requirement:
            return f"`{new}`", SettingChange(keys, text, new)
    for keys, text in _strings(pyproject.peek(dict, *_POETRY) or {}, _POETRY):
        if normalise(str(keys[3])) == required_name(requirement) and keys[4:] in ((), ("version",)) and "|" not in text:
            spaced = re.sub(r"(?<=[\w*])\s+(?=[<>=!~^])", ",", text)  # Poetry also takes a space for a comma
            new = raised_clauses(spaced, version)
            line = f'`{keys[-1]} = "{new}"`' + (f" for {keys[3]}" if keys[4:] else "")
            return line, SettingChange(keys, text, new)
    return f"`{new}`", None


def _strings(value: object, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(value, str):
        yield keys, value
    elif isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(inner, (*keys, key))
