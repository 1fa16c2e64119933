from __future__ import annotations

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from nslint.api.load_repository import load
from nslint.api.releases import found_releases
from nslint.cli.options import add_inputs, add_output, add_paths, add_reading, add_releases, target_of
from nslint.cli.output import context_of, emit
from nslint.discovery.roles import Roles
from nslint.reports.distribution_list import render_listing

_EPILOG = """\
JSON: {"distributions": [...]}, each with these keys:
  name, version, path, backend   `version` is null if dynamic
  files                 each importable path in the wheel, with its source
  source_roots          the folders of its top-level names
  requires              its requirements
  requires_known        false if there may be more
  editable              path, setuptools-finder, editables-finder,
                        front-finder, link-tree, nspkg, copy or null
  role, role_evidence   what it is taken for, and the sign that decided it
  releases              each with `name`, `version`, `tag`, `commit` and
                        `folder`; null if git was not asked
  set_aside             why it is not checked, or null
  undetermined          each doubt's `path`, `line`, `reason` and `hint`
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EPILOG, RawDescriptionHelpFormatter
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
