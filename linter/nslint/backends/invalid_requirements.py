"""Which of the requirements that break PEP 508 a backend refuses."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nslint.backends import RAPIDS, backend_name
from nslint.backends.project import Project
from nslint.backends.releases import BackendRelease, pin_before

# Older releases take any word for a version, and bounds without a comma between them.
_STRICT_SINCE = (BackendRelease("setuptools", "67"), BackendRelease("packaging", "22"))
_POETRY_BOUND = r"\s*(?:[<>]=?|[=!~]=|===)\s*[^\s,<>=()]+\s*"
# All that Poetry's own grammar may take: any word for a version, and URLs, markers and comments of its own.
_POETRY_MAY_TAKE = rf"\s*[\w.-]+\s*(?:\[[^]]*\]\s*)?(?:\(?{_POETRY_BOUND}(?:,{_POETRY_BOUND})*\)?\s*)?|.*[@;#].*"


def certainly_refused(invalid: Sequence[str], project: Project) -> Sequence[str]:
    backend = backend_name(project)
    if backend in (None, "flit"):  # flit-core copies them into the wheel, for installers to refuse
        return ()
    if project.backend == RAPIDS:  # it writes the requirements anew
        return ()
    if any(pin_before(project, release) for release in _STRICT_SINCE):
        return ()
    if backend == "poetry":  # one from its own table has been translated, so it is not the text that Poetry judges
        stated = project.pyproject.peek(list, "project", "dependencies") or ()
        return [
            text for text in invalid if text in stated and not re.fullmatch(_POETRY_MAY_TAKE, " ".join(text.split()))
        ]
    if backend == "hatchling":  # it fills in fields such as `{env:VERSION}`
        return [text for text in invalid if "{" not in text]
    has_continued_line = backend == "setuptools" and any(text.endswith("\\") for text in invalid)
    return () if has_continued_line else invalid
