from __future__ import annotations

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections import Counter
from collections.abc import Sequence

from nslint.api.check import baseline_file, shown_of, unaccepted
from nslint.api.load_repository import Loaded, load
from nslint.api.run_rules import examine
from nslint.cli.commit_advice import what_to_commit
from nslint.cli.options import add_paths, add_reading, target_of
from nslint.cli.output import emit
from nslint.config.conventions import OPT_IN_RULE, conventions
from nslint.config.init import write_initial_configuration
from nslint.gate.baseline import subtract
from nslint.gate.baseline_facts import baseline_of
from nslint.model.errors import NslintError
from nslint.model.findings import Finding, Report
from nslint.model.wording import counted, listed

_EPILOG = """\
It changes no existing setting or comment. Without a root pyproject.toml it
writes nslint.toml. It adds:

  namespaces       each shared name where over half the portions have one style
  top-level-names  if over half the distributions fill a shared namespace;
                   strays such as `tests` are left out
  missing-init     if nine in ten distributions pass that rule, and you have
                   chosen no rules; as a warning if any fails
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EPILOG, RawDescriptionHelpFormatter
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
    before = _shown_by_check(loaded)
    told = write_initial_configuration(loaded.root, loaded.configuration.source, conventions(evidence, report))
    # Git's index does not have the new settings yet.
    configured = load(target._replace(staged=False))
    source = configured.configuration.source
    if source and configured.settings != loaded.settings:
        told += what_to_commit([loaded.root / source.table.path])
    emit(options, told + _outlook(before, _shown_by_check(configured), configured))
    return 0


def _shown_by_check(loaded: Loaded) -> Report:
    file = baseline_file(loaded)
    if file and not file.exists():
        return unaccepted(loaded).report
    return shown_of(examine(loaded.repository, loaded.settings), loaded, None)


def _outlook(before: Report, after: Report, loaded: Loaded) -> str:
    """What the new settings do to `nslint check`. They may end some findings as they cause others."""

    def failing(report: Report) -> Sequence[Finding]:
        return report.findings if loaded.configuration.strict else report.errors

    caused = subtract(after, baseline_of(before), "the earlier settings")
    lines = []
    if failing(caused):
        flag = "" if baseline_file(loaded) else "--baseline nslint-baseline.json "
        lines.append(f"With these settings `nslint check` fails, with {_by_rule(failing(caused), 'new finding')}.")
        lines.append(f"Mend them, change the settings, or accept them with `nslint check {flag}--update-baseline`.")
    elif failing(after):
        lines.append(f"`nslint check` fails, as it did before, with {counted(len(failing(after)), 'finding')}.")
    if caused.warnings and not loaded.configuration.strict:
        lines.append(f"The settings add {_by_rule(caused.warnings, 'warning')}.")
    return "".join(f"{line}\n" for line in lines)


def _by_rule(findings: Sequence[Finding], noun: str) -> str:
    counts = sorted(Counter(finding.rule for finding in findings).items())
    return f"{counted(len(findings), noun)} ({listed([f'{count:,} of {rule}' for rule, count in counts], None)})"
