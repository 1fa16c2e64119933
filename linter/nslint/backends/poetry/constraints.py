"""Poetry's own notation for versions and platforms, put into that of PEP 508."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from nslint.files.toml import Table

_ALTERNATIVES = re.compile(r"\|\|?")
_CLAUSE = re.compile(r"(\^|~=?|[<>!=]=?)?\s*v?(\d[\w.*+!-]*)")
_RELEASE = re.compile(r"\d{1,20}(?:\.\d{1,20})*")
_MINOR = re.compile(r"\d+(?:\.\d+)?")
_PLATFORM = re.compile(r"(!=)?[=\s]*(\w+)")
_BOUND_END = r"(?=[\s,;)]|$)"
_LENIENT_BOUNDS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (rf"([<>]=?\s*\d+(?:\.\d+)*)\.\*{_BOUND_END}", r"\1"),  # >=5.3.*
    (rf"(?:^|(?<=[=!]=))(\s*\d+(?:\.\d+){{0,2}}\.\*)(?:\.\*)+{_BOUND_END}", r"\1"),  # ==5.*.*
    (rf"~=\s*(\d{{1,20}}){_BOUND_END}", lambda match: f">={match[1]},<{int(match[1]) + 1}"),  # ~=5
)


@lru_cache(maxsize=4096)
def specifier(constraint: str) -> str:
    """Translate a version constraint: `>=1.2,<2` for `^1.2`. Empty for alternatives, which PEP 508 lacks."""
    clauses = () if "|" in constraint else _clauses(in_standard_spelling(constraint))
    return ",".join(operator + version for operator, version in clauses)


def in_standard_spelling(text: str) -> str:
    """Respell the bounds that Poetry takes and PEP 508 does not, as Poetry writes them into the wheel."""
    if "*" not in text and "~=" not in text:
        return text
    for pattern, replacement in _LENIENT_BOUNDS:
        text = re.sub(pattern, replacement, text)
    return text


def python_range(constraint: str) -> str:
    """The specifier set for Poetry's `python` key. For alternatives, the Pythons from the lowest of them on."""
    alternatives = [_clauses(alternative) for alternative in _ALTERNATIVES.split(constraint)]
    if len(alternatives) == 1:
        # Poetry takes a bare `3.11` for every release of 3.11.
        return ",".join(
            f"=={version}.*" if operator == "==" and _MINOR.fullmatch(version) else operator + version
            for operator, version in alternatives[0]
        )
    lowest = min(map(_lower_bound, alternatives))
    return ">=" + ".".join(map(str, lowest)) if lowest else ""


def _lower_bound(clauses: list[tuple[str, str]]) -> list[int]:
    releases = (_RELEASE.match(version) for operator, version in clauses if operator in (">=", ">", "==", "~="))
    return max(([int(number) for number in release[0].split(".")] for release in releases if release), default=[])


def dependency_choices(dependencies: Table, name: str) -> list[Table]:
    """Return a dependency's entries as tables. Poetry takes a version, a table, or a list of either."""
    value = dependencies.values[name]
    choices = value if isinstance(value, list) else [value]
    tables = [{"version": choice} if isinstance(choice, str) else choice for choice in choices]
    return dependencies.with_value(name, tables).tables(name)


def choice_marker(choice: Table) -> str:
    """Return the PEP 508 marker for an entry's `markers`, `python` and `platform` keys."""
    markers = (
        choice.string("markers"),
        python_marker(choice.string("python") or "*"),
        platform_marker(choice.string("platform") or "*"),
    )
    return " and ".join(f"({marker})" for marker in markers if marker)


def python_marker(constraint: str) -> str:
    alternatives = [
        " and ".join(
            f'{"python_full_version" if version.count(".") > 1 else "python_version"} {operator} "{version}"'
            for operator, version in _clauses(alternative)
        )
        for alternative in _ALTERNATIVES.split(constraint)
    ]
    return " or ".join(alternatives) if all(alternatives) else ""


def platform_marker(constraint: str) -> str:
    alternatives = [
        " and ".join(f'sys_platform {operator or "=="} "{name}"' for operator, name in _PLATFORM.findall(alternative))
        for alternative in _ALTERNATIVES.split(constraint)
    ]
    return " or ".join(alternatives) if all(alternatives) else ""


def _clauses(constraint: str) -> list[tuple[str, str]]:
    clauses = []
    for operator, version in _CLAUSE.findall(constraint):
        if operator in ("^", "~") and (release := _RELEASE.match(version)):
            numbers = [int(number) for number in release[0].split(".")]
            if operator == "~":
                raised = min(1, len(numbers) - 1)
            else:  # the first number that is not zero may not change
                raised = next((index for index, number in enumerate(numbers[:3]) if number), len(numbers[:3]) - 1)
            limit = ".".join(map(str, [*numbers[:raised], numbers[raised] + 1]))
            clauses += [(">=", version), ("<", limit)]
        else:
            clauses.append(("==" if operator in ("", "=") else operator, version))
    return clauses
