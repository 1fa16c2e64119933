from __future__ import annotations

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from functools import partial

from nslint.api.explain import run_explain
from nslint.api.load_repository import load
from nslint.api.remarks import remarks_on
from nslint.cli.options import add_inputs, add_output, add_reading, add_root, target_of
from nslint.cli.output import context_of, emit
from nslint.reports.explanation import render_explanation

_EPILOG = """\
It prints sys.meta_path and sys.path, then a step for each part of the name.
A place `wins` if its file runs, `joins` if it becomes part of the package's
__path__, and is `hidden` otherwise. Without --verbose, a long list keeps only
the winners and the distributions that ship the module.

The working directory, PYTHONPATH and the user's packages are left out.
`nslint why` counts them.

JSON: {"modules": {name: {"origin", "imports", "trace"}}, "install",
"sys_path", "meta_path"}. `imports` is the verdict; `origin` is null for a
namespace package too. `trace` holds the ImportSteps of the Python API. `cause`
has what the trace does not show, and `caveat` how your shell differs.
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EPILOG, RawDescriptionHelpFormatter
    parser.add_argument("modules", nargs="+", metavar="MODULE", help="an import name")
    add_root(parser)
    plan = parser.add_argument_group("installs, in order (default: everything, editable)")
    for mode, manner in (("editable", "editable"), ("wheel", "as a wheel")):
        plan.add_argument(
            f"-{mode[0]}",
            f"--{mode}",
            dest="installs",
            action="append",
            default=[],
            type=partial(_install, mode),
            metavar="DIR",
            help=f"install this distribution {manner}",
        )
    add_output(parser)
    add_inputs(parser)
    add_reading(parser)


def _install(mode: str, folder: str) -> tuple[str, str]:
    return mode, folder


def run(options: Namespace) -> int:
    loaded = load(target_of(options))
    explanation = run_explain(loaded, options.modules, options.installs)
    remarks = remarks_on(loaded, explanation)
    emit(options, render_explanation(explanation, remarks, options.format, context_of(options, loaded)), options.format)
    return 0
