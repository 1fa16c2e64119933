"""Many real setuptools builds in one process: run as a script, it builds each folder and prints what it got."""

import ast
import contextlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from nslint.backends import read_distribution
from nslint.backends.project import Project
from nslint.files.toml import read_toml
from nslint.files.tree import memory_tree
from nslint.model.errors import FileError
from nslint.model.installs import PathLine
from nslint.model.names import required_name

FOLDER = "libs/one"
_COMPARED = (".py", ".txt")  # modules, and the data files of the tests


def project_of(files, python=sys.version_info[:2]):
    encoded = {f"{FOLDER}/{path}": text.encode() if isinstance(text, str) else text for path, text in files.items()}
    tree = memory_tree({os.path.normpath(path).replace(os.sep, "/"): data for path, data in encoded.items()})
    return Project(tree, FOLDER, read_toml(tree, f"{FOLDER}/pyproject.toml"), python)


def read(files, **options):
    return read_distribution(project_of(files, **options))


def predicted(files):
    """What nslint says, in the form that `really_built` gives."""
    try:
        distribution = read(files)
    except FileError:
        return "refused"
    assert not distribution.doubts

    def local(path):
        return Path(os.path.relpath(path, FOLDER)).as_posix()

    editable = distribution.installs["editable"].pth_files
    (line,) = editable[0].lines
    return {
        "name": distribution.name,
        "requires": sorted(map(required_name, distribution.metadata.requires)),
        "entry points": sorted([point.group, point.name, point.module] for point in distribution.metadata.entry_points),
        "files": sorted(path for path in distribution.files if path.endswith(_COMPARED)),
        "wheel pth": [file.name for file in distribution.installs["wheel"].pth_files],
        "editable pth": sorted(file.name for file in editable),
        "editable": local(line.folder)
        if isinstance(line, PathLine)
        else [
            {name: local(folder) for name, folder in line.mapping.items()},
            {name: [*map(local, folders)] for name, folders in line.namespaces.items()},
            line.placeholder,
        ],
    }


def really_built(folders):
    done = subprocess.run([sys.executable, __file__, *map(str, folders)], capture_output=True, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def _editable(archive):
    def local(path):
        return Path(os.path.relpath(path)).as_posix()

    finder = next((name for name in archive.namelist() if name.endswith("_finder.py")), None)
    if finder is None:
        pth = next(name for name in archive.namelist() if name.startswith("__editable__"))
        return local(archive.read(pth).decode().strip())
    text = archive.read(finder).decode()
    patterns = (r"^MAPPING.*? = (.*)", r"^NAMESPACES.*? = (.*)", r"^PATH_PLACEHOLDER = (.*) \+")
    mapping, namespaces, stem = (ast.literal_eval(re.search(pattern, text, re.MULTILINE)[1]) for pattern in patterns)
    return [
        {name: local(path) for name, path in mapping.items() if os.path.isabs(path)},
        {name: [*map(local, paths)] for name, paths in namespaces.items()},
        stem + ".__path_hook__",
    ]


def _build(out):
    from importlib.metadata import PathDistribution

    from setuptools import build_meta

    editable = zipfile.ZipFile(Path(out, build_meta.build_editable(out)))
    wheel = zipfile.ZipFile(Path(out, build_meta.build_wheel(out)))
    about = PathDistribution(
        next(entry for entry in zipfile.Path(wheel).iterdir() if entry.name.endswith(".dist-info"))
    )
    return {
        "name": about.metadata["Name"],
        "requires": sorted(required_name(text) for text in about.requires or () if "extra ==" not in text),
        "entry points": sorted([point.group, point.name, point.module] for point in about.entry_points),
        "files": sorted(name for name in wheel.namelist() if name.endswith(_COMPARED) and ".dist-info/" not in name),
        "wheel pth": [name for name in wheel.namelist() if name.endswith(".pth")],
        "editable pth": sorted(name for name in editable.namelist() if name.endswith(".pth")),
        "editable": _editable(editable),
    }


def _outcome(folder):
    os.chdir(folder)
    with contextlib.redirect_stdout(io.StringIO()), tempfile.TemporaryDirectory() as out:
        try:
            return _build(out)
        except (Exception, SystemExit) as error:
            Path("refusal.txt").write_text(repr(error), encoding="utf-8")
            return "refused"


if __name__ == "__main__":
    print("\n" + json.dumps([_outcome(folder) for folder in sys.argv[1:]]))
