"""`verify` tries the findings about imports and data files with a real clean install."""

import pytest

from tests.support.trees import project, pyproject, write
from tests.verify.support import verify

CORE = project("core", {"acme/core/__init__.py": "RATE = 1\n"}, name="acme-core")
BY_SETUPTOOLS = {"web/pyproject.toml": pyproject("web", "setuptools"), "web/src/web/rates.json": "{}"}
READS = "import pkgutil\n{}pkgutil.get_data('web', 'rates.json')\n"
PAGES = "web/src/acme/web/pages.py"
VIRTUAL_MEMBER = project("common", {"common/__init__.py": ""}, tail="[tool.uv]\npackage = false") | project(
    "web", {"web.py": "import common\n"}, ["common"], tail="[tool.uv.sources]\ncommon.path = '../common'"
)


def web(init, tail=""):
    return CORE | project("web", {"acme/web/__init__.py": init}, name="acme-web", tail=tail)


@pytest.mark.parametrize(
    ("files", "rule", "verdict"),
    [
        (web("import acme.core\n"), "undeclared-sibling", "confirmed"),
        (web("import not_installed\nimport acme.core\n"), "undeclared-sibling", "not-tried"),
        (web("from .gone import name\n"), "missing-module", "confirmed"),
        (web("from .pages import Page\n") | {PAGES: "class WebPage: ...\n"}, "missing-name", "confirmed"),
        (web("from .pages import *\n") | {PAGES: "__all__ = ['Page']\n"}, "missing-name", "confirmed"),
        (web("from . import pages\nHOME = 1\n") | {PAGES: "from . import HOME\n"}, "import-cycle", "confirmed"),
        (web("import idna\n", "optional-dependencies.names = ['idna']"), "undeclared-dependency", "confirmed"),
        (VIRTUAL_MEMBER, "uninstalled-member", "confirmed"),
        (web("", 'scripts.run = "acme.web.gone:main"'), "broken-entry-point", "confirmed"),
        (BY_SETUPTOOLS | {"web/src/web/__init__.py": READS.format("")}, "unshipped-data", "confirmed"),
        (BY_SETUPTOOLS | {"web/src/web/__init__.py": READS.format("def f():\n    ")}, "unshipped-data", "confirmed"),
    ],
)
def test_verdicts(tmp_path, files, rule, verdict):
    _, report = verify(write(tmp_path, files))
    assert [(finding["rule"], finding["verdict"]) for finding in report["findings"]] == [(rule, verdict)]
