from __future__ import annotations

from argparse import ArgumentParser, Namespace

from nslint.cli.options import add_output
from nslint.cli.output import color_of, emit
from nslint.model.errors import NslintError
from nslint.model.spelling import suggestion
from nslint.reports.rules import render_rules
from nslint_rules import RULES


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = 'JSON: {"rules": [{"name", "summary", "opt_in"}]}; with NAME, that rule with its `page`.'
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule's name (default: list them all)")
    add_output(parser)


def run(options: Namespace) -> int:
    if options.name is not None and options.name not in RULES:
        raise NslintError(f"there is no rule {options.name!r}{suggestion(options.name, RULES)}")
    emit(options, render_rules(RULES, options.name, options.format, color_of(options)), options.format)
    return 0
