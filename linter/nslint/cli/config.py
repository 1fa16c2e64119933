from __future__ import annotations

from argparse import ArgumentParser, Namespace

from nslint.api.loading import configuration_of
from nslint.cli.options import add_output, add_paths, add_reading, add_selection, target_of
from nslint.cli.output import emit
from nslint.config.show import render_configuration


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_selection(parser)
    add_output(parser)
    add_reading(parser)


def run(options: Namespace) -> int:
    emit(options, render_configuration(configuration_of(target_of(options)), options.format), options.format)
    return 0
