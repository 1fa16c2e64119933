from __future__ import annotations

import signal
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nslint.api.check import run_check
from nslint.api.load_repository import load
from nslint.cli.options import add_output, add_reading, add_selection, target_of
from nslint.cli.output import color_of, emit
from nslint.environments import declared_environments
from nslint.model.errors import NslintError
from nslint.reports.escaping import printable
from nslint.verify.render import as_json, as_text
from nslint.verify.session import CountedProgress, VerifyOptions, verify
from nslint_rules import RULES

_PYTHON = "{}.{}".format(*sys.version_info)
_NOTICE = (
    "nslint verify runs this repository's build code and imports its modules, in temporary copies and environments."
)

_EPILOG = """\
a finding is:
  confirmed     at least one of its claims held, and none was refuted
  refuted       what it says fails works, or the real wheel is not as it says
  not tried     what it needs does not build or install, the import fails for
                another reason, or there is nothing to try

a wheel is:
  exact         it holds the predicted .py files and no others
  differs       it does not
  undetermined  it does not, and `check` had said that it could not tell
  not built     its backend failed

`refuted` and `differs` mean a bug in nslint, or packages that the
configuration states wrongly. --verbose and JSON show every trial.

exit status:
  0  nothing was refuted, and no wheel differs
  1  a finding was refuted, or a wheel differs
  2  it could not run, or nothing that it needed could be built and installed

JSON, where the verdicts have a hyphen for a space:
  findings  rule, severity, path, line, message, verdict, trials
  trials    module, distribution, install, verdict, observed
  wheels    distribution, verdict, missing, unexpected, reason
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EPILOG, RawDescriptionHelpFormatter
    defaults = VerifyOptions()
    add = parser.add_argument
    add("path", nargs="?", type=Path, default=Path(), metavar="PATH", help="the repository's root (default: here)")
    add("--wheels", action="store_true", help="also build every distribution, and compare its files")
    add("-j", "--jobs", type=_positive, default=defaults.jobs, metavar="N", help="builds at a time (default: CPUs)")
    add(
        "--timeout",
        type=_positive,
        default=defaults.timeout,
        metavar="SECONDS",
        help="for one build or install (default: %(default)s)",
    )
    add("--no-build-isolation", action="store_true", help="use the backends installed beside nslint; fetch nothing")
    add_selection(parser, with_strict=False)
    add_output(parser)
    add_reading(parser)
    parser.set_defaults(target_python=_PYTHON)


def run(options: Namespace) -> int:
    if options.target_python != _PYTHON:
        raise NslintError(f"verify installs into the Python that runs it, {_PYTHON}: run it with the one you want")
    options.paths = [options.path]
    target = target_of(options)
    if target.archives:
        raise NslintError(f"{options.path}: verify needs a repository's folder")
    loaded = load(target)
    findings = run_check(loaded).findings
    environments = declared_environments(loaded.repository, loaded.settings)
    chosen = VerifyOptions(options.wheels, options.jobs, not options.no_build_isolation, options.timeout)

    print(_NOTICE, file=sys.stderr)
    # Builds run in sessions of their own, so every way of being told to stop must reach the code that ends them.
    for name in signal.Signals.__members__.keys() & {"SIGTERM", "SIGHUP"}:
        if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:
            signal.signal(signal.Signals[name], signal.default_int_handler)
    with _progress() as progress, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # those of the backends are passed on to this process
        verification = verify(loaded.root, loaded.repository, findings, environments, RULES, chosen, progress)

    is_json = options.format == "json"
    text = as_json(verification) if is_json else as_text(verification, color_of(options), options.verbose)
    emit(options, text, options.format)
    if verification.is_void:
        raise NslintError("nothing could be built and installed, so nothing was verified")
    return int(verification.refutes)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError("must be a whole number above 0")
    return int(text)


@contextmanager
def _progress() -> Iterator[CountedProgress]:
    """A bar on a terminal, and a line a task in a log."""
    if not sys.stderr.isatty():
        yield lambda done, total, what: print(f"[{done}/{total}] {printable(what)}", file=sys.stderr)
        return
    from rich import console, progress

    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, what: bar.update(task, completed=done, total=total, description=printable(what))
