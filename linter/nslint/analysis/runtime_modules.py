"""Modules that import though Python finds no file for them, because code that runs first provides them."""

from __future__ import annotations

from collections.abc import Sequence

from nslint.analysis.installation import FoundModule, Installation
from nslint.analysis.problems import Absence, Unknown
from nslint.model.names import top_name
from nslint.model.paths import join, parent
from nslint.pysource.import_hooks import adds_places, may_make_submodule, quoted_words, registers_modules


def provided_at_run_time(
    absence: Absence, installation: Installation, importer: FoundModule | None, hooks: Sequence[FoundModule]
) -> Unknown | None:
    """`hooks` are the modules that have run, and that change what can be imported."""
    missing = absence.missing
    for hook in hooks:
        if _registers(hook, absence):
            return _by(hook, missing, is_likely=True)
    if absence.is_explained:
        return None
    if installation.route(missing).files:  # without one, any folder on `sys.path` can add a portion
        return _made_by_package(missing, installation, importer)
    helpers = [hook for hook in hooks if installation.serves(hook, importer) and _adds_modules(hook, missing)]
    vendoring = [hook for hook in helpers if _names_folder_with(hook, missing)]
    return _by((vendoring or helpers)[0], missing, is_likely=bool(vendoring)) if helpers else None


def _made_by_package(missing: str, installation: Installation, importer: FoundModule | None) -> Unknown | None:
    last = missing.rpartition(".")[2]
    is_own = importer is not None and top_name(importer.name) == top_name(missing)  # it knows what its package makes
    for package in reversed(installation.route(missing).files):
        code = package.code
        assert code is not None
        if not code.is_source:
            if package.module.result == "module":  # an extension module may have modules inside
                return _by(package, missing, is_likely=importer is not None)
        elif may_make_submodule(code.hook_text, last) or _poses_as_package(package):
            return _by(package, missing, is_likely=is_own or last in quoted_words(code.hook_text))
        elif package.module.has_submodules and installation.sources.effect(code.path) == "unknown":
            return _by(package, missing, is_likely=is_own)
        elif b"__name__" in code.kept_text and code.parsed:
            unseen = code.parsed.unseen_bindings
            if unseen.way_to_bind_any and last in unseen.strings_for_helpers:  # a table of moved modules
                return _by(package, missing, is_likely=True)
    return None


def _poses_as_package(found: FoundModule) -> bool:
    """A single file that registers modules, as `six.py` does, has no other way to hold any."""
    return found.module.result == "module" and registers_modules(_text(found))


def _text(hook: FoundModule) -> bytes:
    return hook.code.hook_text if hook.code else b""


def _registers(hook: FoundModule, absence: Absence) -> bool:
    """Whether a module puts something into `sys.modules`, and spells out this name or, as a finder, its parent."""
    text = _text(hook)
    if not registers_modules(text):
        return False
    if _spells_out(text, absence.name) or _spells_out(text, absence.missing):
        return True
    above, _, last = absence.missing.rpartition(".")
    if not above or top_name(hook.name) != top_name(above):
        return False
    is_finder_for_package = b"meta_path" in text and _spells_out(text, above)
    return is_finder_for_package or last in quoted_words(text)


def _spells_out(text: bytes, name: str) -> bool:
    return any(f"{quote}{name}{quote}".encode() in text for quote in "'\"")


def _adds_modules(hook: FoundModule, name: str) -> bool:
    text = _text(hook)
    return adds_places(text) or (b"modules[__name__]" not in text and name in quoted_words(text))


def _names_folder_with(hook: FoundModule, name: str) -> bool:
    """Whether a file spells the name of a folder beside it that holds the module."""
    tree, here = hook.installation.sources.tree, parent(hook.module.origin or "")
    folders = [join(here, folder) for folder in quoted_words(_text(hook)) & tree.listdir(here).folders]
    places = (join(folder, *name.split(".")) for folder in folders)
    return any(tree.is_dir(place) or tree.is_file(f"{place}.py") for place in places)


def _by(provider: FoundModule, name: str, *, is_likely: bool) -> Unknown:
    reason = f"{provider.shown_file} may provide {name} in a way that only running it would show"
    return Unknown(reason, is_likely)
