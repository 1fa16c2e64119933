"""Plans as nslint reads them, and as a real installer carried them out."""

import json
import sysconfig
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from nslint.discovery import discover
from nslint.environments import declared_environments
from nslint.files.working_tree import working_tree
from nslint.model.settings import Settings
from tests.support.trees import clean_environment, project

# Builds take their backends from the tests' own environment, so that nothing is downloaded.
OFFLINE = clean_environment(PYTHONPATH=sysconfig.get_path("purelib"), UV_OFFLINE="1", UV_NO_CACHE="1")
OFFLINE.pop("VIRTUAL_ENV", None)


def part(folder, requires=(), tail=""):
    return project(folder, {f"acme/{folder.rpartition('/')[2]}/__init__.py": ""}, requires, tail=tail)


def environments_of(root, **settings):
    settings = Settings(**settings)
    return declared_environments(discover(working_tree(root), settings), settings)


def modes(environment):
    return {folder: mode for mode, folder in environment.plan}


def installed(venv, root):
    """Folder -> mode, for what a real environment got from the repository."""
    result = {}
    for file in Path(venv).glob("**/*.dist-info/direct_url.json"):
        origin = json.loads(file.read_text())
        folder = Path(url2pathname(urlsplit(origin["url"]).path)).resolve().relative_to(root.resolve())
        result[folder.as_posix()] = "editable" if origin["dir_info"].get("editable") else "wheel"
    return result
