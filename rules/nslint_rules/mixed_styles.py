from __future__ import annotations

from collections.abc import Iterator

from nslint.engine import Evidence
from nslint.model.findings import Finding
from nslint.search.faults import Fault
from nslint_rules.common.losses import finding_for, what_is_lost
from nslint_rules.common.table import faults_of

NAME = "mixed-styles"
SUMMARY = "The distributions share a level in ways that do not work together"


def check(evidence: Evidence) -> Iterator[Finding]:
    return (_finding(evidence, fault) for fault in faults_of(NAME, evidence))


def _finding(evidence: Evidence, fault: Fault) -> Finding:
    name, lost, line = fault.level, what_is_lost(fault), 1
    level = evidence.survey.levels.get(name)
    if "pinned" in fault.causes:
        message = f"namespace_packages {lost}"
        why = f"It installs a -nspkg.pth file, which fixes the folders of {name} when Python starts."
        remedy = f"drop namespace_packages and the __init__.py of {name}, and use find_namespace_packages()"
        line = evidence.repository.tree.line_of(fault.path, "namespace_packages")
    elif "front" in fault.causes:
        backend = evidence.survey.by_path[fault.distribution].backend
        message = f"this project's editable install {lost}"
        why = f"{backend} installs an import finder that answers for {name} before Python looks anywhere else."
        remedy = "install this distribution as a wheel, or move it out of the shared namespace"
    elif "shadows" not in fault.causes:
        message = f"this file {lost}"
        why = "Its extend_path looks only at folders on the search path, and an import finder serves the hidden ones."
        remedy = f"give {name} one style: no __init__.py in any distribution is the one that every backend supports"
    elif level and level.host == fault.distribution:
        message = f"this file lacks extend_path, and so {lost}"
        why = f"Other distributions add to {name}, but Python looks only in the folder of the __init__.py that runs."
        remedy = f"have the others install into a package of their own, or move this file's code out of {name}"
    else:
        message = f"this file lacks extend_path, and so {lost}"
        why = f"Others share {name} by calling extend_path in its __init__.py. Only the first such file runs."
        remedy = f"make this file like the other distributions' __init__.py of {name}"
    return finding_for(fault, NAME, message, [why], remedy, line)
