from __future__ import annotations

from argparse import ArgumentParser, Namespace

import nslint_rules
from nslint.api.load_repository import configuration_of
from nslint.cli.options import add_output, add_paths, add_reading, add_selection, target_of
from nslint.cli.output import emit
from nslint.config.schema import render_schema
from nslint.config.show import render_configuration


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser, from_any_folder=True)
    parser.add_argument("--schema", action="store_true", help="print the configuration's JSON Schema instead")
    add_selection(parser)
    add_output(parser)
    add_reading(parser)


def run(options: Namespace) -> int:
    if options.schema:
        emit(options, render_schema(nslint_rules.RULES), "json")
    else:
        emit(options, render_configuration(configuration_of(target_of(options)), options.format), options.format)
    return 0
