"""Tell a valid PEP 508 requirement from an invalid one, mostly without the full parser, which is slow to import."""

from __future__ import annotations

import re
from functools import cache

_NAME = r"[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?"
_SUFFIXES = r"(?:(?:a|b|rc)[0-9]+)?(?:\.post[0-9]+)?(?:\.?dev[0-9]*)?"
_SPECIFIER = (
    rf"(?:(?:[<>]=?|[=!]=|~=(?= *[0-9]+\.[0-9])) *[0-9]+(?:\.[0-9]+)*{_SUFFIXES}|[=!]= *[0-9]+(?:\.[0-9]+)*\.\*)"
)
_SPECIFIERS = rf"{_SPECIFIER}(?: *, *{_SPECIFIER})*"
_VARIABLE = r"(?:python_(?:full_)?version|sys_platform|os_name|platform_(?:system|machine|python_implementation))"
_COMPARISON = rf"""{_VARIABLE} *(?:[<>]=?|[=!]=) *(?:"[\w. -]*"|'[\w. -]*')"""
# Only valid requirements match, though not all of them.
_USUAL = re.compile(
    rf"{_NAME} *(?:\[{_NAME}(?:, *{_NAME})*\] *)?(?:{_SPECIFIERS} *|\({_SPECIFIERS}\) *)?"
    rf"(?:; *{_COMPARISON}(?: (?:and|or) {_COMPARISON})*)?",
    re.ASCII,
)


@cache
def complaint_about(requirement: str) -> str | None:
    """Why installers refuse a requirement; None if they accept it."""
    if _USUAL.fullmatch(requirement):
        return None
    from packaging.requirements import Requirement

    try:
        Requirement(requirement.strip())
    except (ValueError, SyntaxError) as error:
        return str(error).partition("\n")[0]
    except RecursionError:
        return "its marker is nested too deeply"
    return None
