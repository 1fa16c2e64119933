"""A small healthy repository of three plugins, and ways to break it."""

from tests.support.trees import nslint_json, project

STRAY = "libs/b/src/acme/__init__.py"


def plugin(name, folder=None, **options):
    sources = {f"acme/{name}/__init__.py": "def run(): ...\n"}
    return project(folder or f"libs/{name}", sources, name=f"acme-{name}", **options)


HEALTHY = plugin("a") | plugin("b") | plugin("c")
BROKEN = HEALTHY | {STRAY: ""}


def found(root, *arguments, **variables):
    """(rule, severity, path) of each finding of `nslint check`."""
    findings = nslint_json(root, "check", *arguments, **variables)["findings"]
    return [(finding["rule"], finding["severity"], finding["path"]) for finding in findings]
