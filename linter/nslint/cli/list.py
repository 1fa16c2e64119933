from __future__ import annotations

from argparse import ArgumentParser, Namespace

from nslint.api.load_repository import load
from nslint.api.releases import found_releases
from nslint.cli.options import add_inputs, add_output, add_paths, add_reading, add_releases, target_of
from nslint.cli.output import context_of, emit
from nslint.discovery.roles import Roles
from nslint.reports.distribution_list import render_listing


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_releases(parser, "show all releases, also of the distributions that no sibling requires")
    add_output(parser)
    add_inputs(parser)
    add_reading(parser)


def run(options: Namespace) -> int:
    loaded = load(target_of(options))
    roles = Roles(loaded.repository, loaded.settings)
    listing = render_listing(options.format, context_of(options, loaded), roles, found_releases(loaded))
    emit(options, listing, options.format)
    return 0
