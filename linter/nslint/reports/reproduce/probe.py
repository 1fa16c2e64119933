"""One line of Python that fails while a claim holds."""

from __future__ import annotations

import keyword
import zlib
from collections.abc import Sequence

from nslint.files.tree import Tree
from nslint.imports.sources import Sources
from nslint.model.explanations import Explanation, ImportStep
from nslint.model.findings import Claim
from nslint.model.installs import Install, NamespaceLine
from nslint.reports.reproduce.installs import Planned, content, is_archive, unpacked
from nslint.reports.reproduce.shell import literal


def probe(
    claim: Claim, explanation: Explanation, planned: Planned, passed_over: Sequence[ImportStep], tree: Tree
) -> str:
    name, last = claim.module, explanation.modules[0].steps[-1]
    setup = _path_setup(explanation, planned) + _stand_ins(passed_over, tree)
    if last.result in ("missing", "raises") or last.name != name:
        spellable = name.isascii() and all(
            part.isidentifier() and not keyword.iskeyword(part) for part in name.split(".")
        )
        return setup + (f"import {name}" if spellable else f"__import__({literal(name)})")
    modules, test = _own_file_test(claim, last, planned, tree)
    imports = ", ".join(sorted(["importlib", *modules]))
    return f"{setup}import {imports}; m = importlib.import_module({literal(name)}); assert {test}, m"


def _path_setup(explanation: Explanation, planned: Planned) -> str:
    if folders := [entry.place for entry in explanation.sys_path if entry.added_by == "PYTHONPATH"]:
        return f"import sys; sys.path[:0] = {literal(folders)}; "  # as -I ignores the variable
    installs = (member.install(mode) or Install() for mode, member in planned)
    if any(isinstance(line, NamespaceLine) for each in installs for line in each.lines):
        # A normal start adds an entry after `site` has run, and that makes these packages look for portions anew.
        return "import os, sys; sys.path.insert(0, os.devnull); "
    return ""


def _stand_ins(steps: Sequence[ImportStep], tree: Tree) -> str:
    """Python finds each of these modules as usual, but of its code only the extension of `__path__` is carried out."""
    code = "import importlib.util as u, pkgutil, sys; " if steps else ""
    for step in steps:
        name = literal(step.name)
        code += f"m = sys.modules[{name}] = u.module_from_spec(u.find_spec({name})); "
        if step.result == "package" and step.origin and Sources(tree, ()).effect(step.origin) != "plain":
            code += f"m.__path__ = pkgutil.extend_path(m.__path__, {name}); "
    return code


def _own_file_test(claim: Claim, step: ImportStep, planned: Planned, tree: Tree) -> tuple[list[str], str]:
    """The modules that it needs, and an expression that is true only if `m` is the claim's own file."""
    if step.result == "namespace":
        # Running a file leaves this name. `__file__` proves nothing: `-nspkg.pth` sets it without running the file.
        return [], "'__builtins__' in vars(m)"
    mode, victim = next((mode, member) for mode, member in planned if member.path == claim.distribution)
    copies = (victim.install(mode) or Install()).files
    copy = next((file for file, source in copies.items() if source == claim.source), None)
    if copy is None or victim.is_installed:
        source = unpacked(victim, claim.source) if is_archive(victim) else claim.source
        return ["os"], f"os.path.realpath(m.__spec__.origin) == os.path.realpath({literal(source)})"
    if step.origin and any((each.install(how) or Install()).files.get(copy) == step.origin for how, each in planned):
        # Another wheel wrote to the same place, so only the contents tell them apart.
        if not is_archive(victim):
            return ["filecmp"], f"filecmp.cmp(m.__file__, {literal(claim.source)}, shallow=False)"
        checksum = zlib.crc32(content(tree, claim.source) or b"")
        return ["zlib"], f"zlib.crc32(m.__loader__.get_data(m.__file__)) == {checksum}"
    return ["pathlib"], f"pathlib.Path(m.__spec__.origin).match({literal('site-packages/' + copy)})"
