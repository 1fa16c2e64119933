"""The usual mistakes in a plugin that was just added to its siblings."""

import pytest

import nslint
from tests.support.trees import EXTEND_PATH, project, write

WORKSPACE = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["*"]\n'}
HOST = {"nslint.toml": '[namespaces.acme]\nstyle = "native"\nhost = "acme-core"\n'}
SEARCH = "import pkgutil\nNAMES = list(pkgutil.iter_modules(['.']))\n"


def plugin(name, sources=None, /, **options):
    return project(name, sources or {f"acme/{name}/__init__.py": "X = 1"}, **{"name": f"acme-{name}", **options})


SIBLINGS = plugin("core") | plugin("mail")
BARE_CSV = plugin("csv", {"acme/csv/reader.py": ""})

MISTAKES = {
    "copy": (WORKSPACE | plugin("tax") | plugin("fees", name="Acme_Tax"), "duplicate-name", "fees/pyproject.toml"),
    "host without its file": (HOST | SIBLINGS, "missing-host-init", "core/src/acme/__init__.py"),
    "host whose plugin needs the file": (
        HOST
        | plugin("core")
        | plugin(
            "tax", {"acme/tax/__init__.py": "from acme import core\nfrom acme import setup"}, requires=["acme-core"]
        ),
        "missing-host-init",
        "core/src/acme/__init__.py",
    ),
    "bare folder, one sibling that searches": (
        plugin("core", {"acme/core/__init__.py": SEARCH}) | BARE_CSV,
        "unlisted-plugin",
        "csv/src/acme/csv/__init__.py",
    ),
    "stub": (
        plugin("core") | plugin("web", {"acme/__init__.pyi": "", "acme/web/__init__.py": ""}),
        "stray-stub-init",
        "web/src/acme/__init__.pyi",
    ),
    "stub beside extend_path": (
        plugin("core", {"acme/__init__.py": EXTEND_PATH, "acme/core/__init__.py": ""})
        | plugin("web", {"acme/__init__.py": EXTEND_PATH, "acme/__init__.pyi": "", "acme/web/__init__.py": ""}),
        "stray-stub-init",
        "web/src/acme/__init__.pyi",
    ),
}
RULES = {rule for _, rule, _ in MISTAKES.values()}
LOOK_ALIKES = {
    "namesakes outside a workspace": plugin("tax") | plugin("fees", name="acme-tax"),
    "host with its file": HOST
    | plugin("mail")
    | plugin("core", {"acme/__init__.py": EXTEND_PATH + "def setup(): ..."}),
    "host in another repository": HOST | plugin("mail") | plugin("tax"),
    "a bare folder where nothing lists modules": SIBLINGS | BARE_CSV,
    "siblings that are single files": plugin("a", {"acme/a.py": ""}) | plugin("b", {"acme/b.py": ""}) | BARE_CSV,
    "a further namespace": SIBLINGS | plugin("csv", {"acme/formats/csv/__init__.py": ""}),
    "a private folder": SIBLINGS | plugin("csv", {"acme/csv/__init__.py": "", "acme/_vendor/six.py": ""}),
    "stub of its own package": SIBLINGS | plugin("web", {"acme/web/__init__.py": "", "acme/web/__init__.pyi": ""}),
}


def found(root, files):
    return [finding for finding in nslint.check(write(root, files)).findings if finding.rule in RULES]


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_one_warning_at_the_file_to_change(name, tmp_path):
    files, rule, path = MISTAKES[name]
    assert [(finding.severity, finding.rule, finding.path) for finding in found(tmp_path, files)] == [
        ("warning", rule, path)
    ]


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_look_alikes_get_no_finding(name, tmp_path):
    assert found(tmp_path, LOOK_ALIKES[name]) == []
