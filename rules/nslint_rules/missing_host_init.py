from __future__ import annotations

from collections.abc import Iterator

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.failures import Failure
from nslint.model.findings import Finding
from nslint.model.paths import join
from nslint.rule import Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for name, namespace in evidence.settings.namespaces.items():
        if not namespace.host:
            continue
        for folder in evidence.distributions_named(namespace.host):
            host, shipped = evidence.distributions[folder], evidence.shipped(folder, name)
            if "wheel" in host.installs and not host.doubts and not (shipped and shipped.source):
                yield _finding(evidence, host, name)


def _finding(evidence: Evidence, host: Distribution, name: str) -> Finding:
    init = f"{name.replace('.', '/')}/__init__.py"
    places = [join(root, init) for root in host.source_roots]
    unshipped = next(filter(evidence.tree.is_file, places), None)
    path = next((place for place in places if evidence.tree.is_dir(place.removesuffix("/__init__.py"))), None)
    notes = [f"The configuration names {host.name} as the distribution whose code belongs in that file."]
    if used := _name_taken_from(evidence, host, name):
        notes.append(f"`from {name} import {used}` now raises ImportError.")
        failure = Failure(kind="from-import", distribution=host.path, module=name, missing=used)
    else:
        failure = Failure(kind="data-file", distribution=host.path, missing=init)
    return Finding(
        rule=RULE.name,
        severity="warning",
        path=host.project_file if unshipped or not path else path,
        message=f"{host.name} is the host of {name}, but its wheel has no {init}",
        level=name,
        distribution=host.path,
        notes=tuple(notes),
        remedy=f"add {evidence.shown(unshipped)} to what the project ships"
        if unshipped
        else f"bring the file back, or remove `host` from the configuration of {name} if it is meant to be gone",
        failure=failure,
    )


def _name_taken_from(evidence: Evidence, host: Distribution, package: str) -> str | None:
    """Return the first name that shipped code imports from the package, and that is no module below it."""
    reader = evidence.imports.wheels.reader
    for folder in dict.fromkeys([host.path, *evidence.shippers(package)]):
        for source in evidence.distributions[folder].importable_files().values():
            statements = reader.code(source).imports_from(package)
            for name in (name for statement in statements if statement.module == package for name in statement.names):
                if name != "*" and not evidence.shippers(f"{package}.{name}"):
                    return name
    return None


RULE = Rule(
    "missing-host-init", "The distribution that is declared to own a shared package's __init__.py lacks it", check
)
