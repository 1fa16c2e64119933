from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter

from nslint.api.checking import baseline_file, shown_of, unaccepted
from nslint.api.examining import examine
from nslint.api.loading import Loaded, load
from nslint.cli.options import add_paths, add_reading, target_of
from nslint.cli.output import emit
from nslint.config.conventions import OPT_IN_RULE, conventions
from nslint.config.init import write_initial_configuration
from nslint.model.errors import NslintError
from nslint.model.wording import counted, listed


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_reading(parser)
    parser.set_defaults(output=None)


def run(options: Namespace) -> int:
    # Absolute, because the path of the file to write is taken from the root.
    target = target_of(options)._replace(config_file=options.config and options.config.absolute())
    loaded = load(target)
    if not loaded.target.is_whole_checkout:
        raise NslintError("init writes a repository's configuration: give the repository's folder")
    settings = loaded.settings._replace(rules=frozenset([OPT_IN_RULE]))
    report, evidence = examine(loaded.repository, settings)
    before = _failures(loaded)
    told = write_initial_configuration(loaded.root, loaded.configuration.source, conventions(evidence, report))
    # Git's index does not have the new settings yet.
    after = _failures(load(target._replace(staged=False)))
    emit(options, told + _outlook(before, after))
    return 0


def _failures(loaded: Loaded) -> Counter[str]:
    """By rule, how many findings make the check fail."""
    file = baseline_file(loaded)
    if file and not file.exists():
        report = unaccepted(loaded).report
    else:
        report = shown_of(examine(loaded.repository, loaded.settings), loaded, None)
    return Counter(finding.rule for finding in (report.findings if loaded.configuration.strict else report.errors))


def _outlook(before: Counter[str], after: Counter[str]) -> str:
    if after.total() <= before.total():
        return f"`nslint check` fails, as it did before, with {counted(after.total(), 'finding')}.\n" if after else ""
    added = listed([f"{count:,} of {rule}" for rule, count in sorted((after - before).items())], None)
    return (
        f"With these settings `nslint check` fails, with {counted(after.total() - before.total(), 'new finding')} "
        f"({added}).\nMend what it reports, change the settings, or accept the findings with --update-baseline.\n"
    )
