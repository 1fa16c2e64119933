from __future__ import annotations

from argparse import ArgumentParser, Namespace

from nslint.api.examining import examine
from nslint.api.loading import load
from nslint.cli.options import add_paths, add_reading, target_of
from nslint.cli.output import emit
from nslint.config.conventions import SURVEYED_RULES, conventions
from nslint.config.init import write_initial_configuration
from nslint.model.errors import NslintError


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_reading(parser)
    parser.set_defaults(output=None)


def run(options: Namespace) -> int:
    # Absolute, because the path of the file to write is taken from the root.
    loaded = load(target_of(options)._replace(config_file=options.config and options.config.absolute()))
    if not loaded.target.is_whole_checkout:
        raise NslintError("init writes a repository's configuration: give the repository's folder")
    survey, _ = examine(loaded.repository, loaded.settings._replace(rules=SURVEYED_RULES, top_level=None))
    values = conventions(loaded.repository, loaded.settings, survey)
    emit(options, write_initial_configuration(loaded.root, loaded.configuration.source, values))
    return 0
