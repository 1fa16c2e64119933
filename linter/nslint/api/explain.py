"""Turn the installs that a user names into a plan, and trace imports under it."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from typing import get_args

from nslint.api.load_repository import Loaded
from nslint.importsystem.explain import explain_imports
from nslint.model.environments import Environment
from nslint.model.errors import NslintError
from nslint.model.explanations import Explanation
from nslint.model.installs import Mode, Step
from nslint.model.names import normalise
from nslint.model.spelling import suggestion
from nslint.model.wording import listed


def run_explain(loaded: Loaded, modules: Sequence[str], installs: Sequence[tuple[Mode, str]]) -> Explanation:
    for module in modules:
        if not all(part and not set(part) & set("/\\ ") for part in module.split(".")):
            raise NslintError(f"{module!r} is not an import name: write it as in an import statement, with dots")
    return explain_imports(loaded.repository, _environment(loaded, installs), modules)


def _environment(loaded: Loaded, installs: Sequence[tuple[Mode, str]]) -> Environment:
    given = loaded.repository.only_environment
    if given and installs:
        raise NslintError("--env and --venv name a whole install, so they cannot be used with -e or -w")
    if given:
        return given
    if not installs:
        kept = loaded.repository.kept
        return Environment(
            "", tuple(Step(_natural_mode(member.installs), member.path) for member in kept if member.installs)
        )
    # As with an installer, naming a distribution again replaces its earlier install.
    steps: dict[str, Step] = {}
    for mode, name in installs:
        if mode not in get_args(Mode):
            raise NslintError(f"{mode!r} is no way to install{suggestion(mode, get_args(Mode))}")
        folder = _folder(loaded, name)
        steps.pop(folder, None)
        steps[folder] = Step(mode, folder)
    return Environment("", tuple(steps.values()))


def _natural_mode(modes: Collection[Mode]) -> Mode:
    return "editable" if "editable" in modes else next(iter(modes))


def _folder(loaded: Loaded, given: str) -> str:
    """A distribution's folder, given from the root or from the working directory, or its name."""
    distributions = loaded.repository.distributions
    folders = {member.path for member in distributions}
    for start in (loaded.root, os.curdir):
        location = os.path.realpath(os.path.join(start, given))
        for folder in (given, _relative(location, os.path.realpath(loaded.root))):
            if folder in folders:
                return folder
    named = [member.path for member in distributions if normalise(member.name) == normalise(given)]
    if len(named) == 1:
        return named[0]
    if named:
        raise NslintError(f"{given}: several distributions have this name. Give one's folder: {listed(named)}")
    raise NslintError(
        f"{given}: no distribution has this folder{suggestion(given, folders)}", "`nslint list` shows them."
    )


def _relative(location: str, root: str) -> str:
    return "." if location == root else location.removeprefix(os.path.join(root, "")).replace(os.sep, "/")
