"""What `pip install -r FILE` installs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nslint.discovery.references import local_path
from nslint.environments.plans import Installer, Need, setuptools_mode
from nslint.environments.requirements_file import Entry, read_entries
from nslint.model.environments import Environment
from nslint.model.installs import Mode
from nslint.model.paths import ROOT, ancestors, join
from nslint.model.requirements import applies, extras_of

SUFFIXES = (".txt", ".in", ".pip")
_USUAL_NAME = re.compile(r"(?:^|/)(?:[^/]*requirements[^/]*|requirements/[^/]+)$", re.IGNORECASE)
_PATH = re.compile(r"[^\[;]*")
_NAME_AT = re.compile(r"[\w.\-\[\], ]+@\s*")


class Pip(Installer):
    def files(self) -> Iterator[str]:
        """The files whose names say that they hold requirements."""
        return filter(_USUAL_NAME.search, [path for path in self.repository.tree.walk(ROOT) if path.endswith(SUFFIXES)])

    def environment(self, path: str, asked: list[Need]) -> Environment:
        return Environment(path, self.plan(asked))

    def asked(self, path: str) -> list[Need]:
        """Nothing, unless the file installs a folder of the repository."""
        entries = list(read_entries(self.repository.tree, path))
        local = [(entry, place) for entry in entries if (place := _place(entry)) is not None]
        # pip takes paths from the working directory, which no file states: it is where most of them make sense.
        base = max(ancestors(path), key=lambda base: sum(join(base, place) in self.by_path for _, place in local))
        python = self.repository.python
        asked = [
            self._local_need(entry, join(base, place))
            for entry, place in local
            if join(base, place) in self.by_path and applies(entry.target, python)
        ]
        by_name = (entry.target for entry in entries if _place(entry) is None)
        return [*asked, *self.applying(by_name, base)] if asked else []

    def _local_need(self, entry: Entry, folder: str) -> Need:
        settings = entry.config_settings
        special = setuptools_mode(settings.get("editable_mode") or settings.get("editable-mode"))
        mode: Mode = special if special and special in self.by_path[folder].installs else "editable"
        return self.need_of(folder, mode if entry.editable else "wheel", extras_of(entry.target))


def _place(entry: Entry) -> str | None:
    """The path that an entry names. A bare word is a name to pip, unless it is editable."""
    if (path := local_path(entry.target)) is not None:
        return path
    named = _NAME_AT.match(entry.target)
    target = entry.target[named.end() if named else 0 :]
    text = _PATH.findall(target)[0].strip().replace("\\", "/")
    return text if "://" not in text and (entry.editable or "/" in text or text.startswith(".")) else None
