"""Every option, once: this table drives parsing, `nslint config` and the JSON Schema.

Users' files hold these keys, so none may be renamed or change its meaning.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, get_args

from nslint.config.option_types import (
    Choice,
    Inside,
    Invalid,
    Keys,
    ListOf,
    Option,
    Pattern,
    Record,
    Switch,
    TableOf,
    Text,
)
from nslint.config.stubs import is_stub
from nslint.model.findings import Severity
from nslint.model.installs import Mode
from nslint.model.roles import Role
from nslint.model.settings import Format, Settings, Style

# Written so that Python and JSON Schema's regular expressions read it alike.
_IDENTIFIER = r"(?:[A-Za-z_]|[^\x00-\x7f])(?:[A-Za-z0-9_]|[^\x00-\x7f])*"
_IMPORT_NAME = Text('an import name such as "acme.plugins"', rf"^{_IDENTIFIER}(?:\.{_IDENTIFIER})*$")
_TOP_NAMES = ListOf(Text("an import name without dots", rf"^{_IDENTIFIER}$"), "import names")
_PATTERN = Pattern("a pattern as in .gitignore")
_PATTERNS = ListOf(_PATTERN, "patterns")
_FOLDER = Inside("a folder")

_DISTRIBUTION = Record(
    {
        "packages": Option(
            ListOf(_IMPORT_NAME, "import names"),
            "The packages (with all below them) and modules that its wheel ships.",
            required=True,
        ),
        "root": Option(Text("a folder"), "The folder that holds them, relative to the distribution's.", "."),
    }
)


class _NamespaceRecord(Record):
    def check(self, value: Any, keys: Keys) -> dict[str, Any]:
        table = super().check(value, keys)
        if table["style"] == "native" and table.get("stub-shipped"):
            raise Invalid((*keys, "stub-shipped"), "applies only to the style pkgutil")
        if "template" in table and not is_stub(table["template"]):
            complaint = "must call pkgutil.extend_path, in valid Python, and hold no other code"
            raise Invalid((*keys, "template"), complaint)
        return table


_NAMESPACE = _NamespaceRecord(
    {
        "style": Option(
            Choice(get_args(Style)),
            "native: no distribution has an __init__.py there. pkgutil: each has one that calls extend_path.",
            required=True,
        ),
        "stub-shipped": Option(Switch(), "Whether wheels must hold the pkgutil __init__.py, or must leave it out."),
        "template": Option(Text("Python source"), "The text that a fix writes into a new pkgutil __init__.py."),
        "host": Option(
            Text("a distribution's name"), "The name of the distribution whose real __init__.py belongs here."
        ),
    }
)

_INSTALL = Record(
    {
        "mode": Option(Choice(get_args(Mode)), "How they are installed.", required=True),
        "path": Option(Inside("a folder or a glob"), "A distribution's folder, or a glob of them.", required=True),
    }
)

_ENVIRONMENT = Record(
    {
        "extends": Option(Text("an environment's name"), "An environment to start from."),
        "install": Option(ListOf(_INSTALL, "tables with mode and path"), "What is installed, in order."),
        "python-path": Option(ListOf(_FOLDER, "folders"), "The folders on PYTHONPATH."),
        "working-directory": Option(_FOLDER, "The folder that Python starts in, which comes first on sys.path."),
        "pytest": Option(_FOLDER, "The folder that pytest runs in: its pythonpath and test folders join sys.path."),
    }
)


def options_for(rule_names: Collection[str]) -> Record:
    rule = Choice(sorted(rule_names))
    rules = ListOf(rule, "rule names")
    ignore = Record(
        {
            "rule": Option(rule, "The rule that reports it.", required=True),
            "path": Option(Inside("a path or a glob"), "Its file, a folder above it, or a glob.", required=True),
            "reason": Option(Text("a sentence that says why"), "Why it is accepted.", required=True),
        }
    )
    return Record(
        {
            "select": Option(rules, "Run only these rules. By default all run but the opt-in ones."),
            "extend-select": Option(rules, "Run these rules too: the way to turn on an opt-in rule.", []),
            "ignore": Option(rules, "Do not run these rules.", []),
            "strict": Option(Switch(), "Fail on warnings too.", False),
            "releases": Option(Switch(), "Also check the siblings' releases, read from git's history.", False),
            "release-tags": Option(
                ListOf(Text('a spelling with {version}, such as "{name}/v{version}"', r"\{version\}"), "spellings"),
                "The tags of releases, with {version}, {name}, {folder} and *. By default the usual spellings.",
                [],
            ),
            "format": Option(Choice(get_args(Format)), "The output format of `nslint check`.", "text"),
            "baseline": Option(Text("a file's path"), "A file of known findings, which do not fail the check."),
            "only": Option(
                ListOf(Text("a pattern"), "patterns"),
                "Report only on these distributions, by folder or name; ! excludes.",
                [],
            ),
            "include": Option(_PATTERNS, "Project folders to check although they look like samples.", []),
            "exclude": Option(_PATTERNS, "Project folders not to check.", []),
            "roles": Option(
                TableOf(_PATTERN, Choice(get_args(Role)), 'a table such as { "services/*" = "application" }'),
                "What the projects in these folders are for, where nslint takes them for something else.",
                {},
            ),
            "target-python": Option(
                Text('a version in quotes, such as "3.12"', r"^3\.[1-9]?[0-9]$"),
                "The Python version to simulate. By default the one that runs nslint.",
            ),
            "top-level-names": Option(_TOP_NAMES, "The only top-level import names that wheels may ship."),
            "application-names": Option(
                _TOP_NAMES,
                "Top-level names of applications, which are not expected to share an environment.",
                list(Settings().application_names),
            ),
            "severity": Option(
                TableOf(rule, Choice(get_args(Severity)), 'a table such as { stray-init = "warning" }'),
                "The severity of all findings of a rule.",
                {},
            ),
            "ignore-findings": Option(
                ListOf(ignore, "tables with rule, path and reason"), "Findings that are accepted.", []
            ),
            "namespaces": Option(
                TableOf(_IMPORT_NAME, _NAMESPACE, "a table with a table for each import name"),
                "Shared import names, and the style that each distribution must keep to there.",
                {},
            ),
            "distributions": Option(
                TableOf(_FOLDER, _DISTRIBUTION, "a table with a table for each folder"),
                "What a distribution ships, by its folder, where nslint cannot work it out.",
                {},
            ),
            "environments": Option(
                TableOf(Text("a name"), _ENVIRONMENT, "a table with a table for each environment"),
                "The installs that the team really uses, by name.",
                {},
            ),
        }
    )
