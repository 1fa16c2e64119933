import json

import tests.support.real  # noqa: F401 (puts uv and the backends' programs on PATH)
from tests.support.trees import nslint, project

CODE = "def run():\n    return 1\n"
STRAY = project("a", {"acme/__init__.py": "", "acme/a.py": CODE}) | {
    path: text
    for name in "bc"
    for path, text in project(name, {f"acme/{name}.py": f"import not_installed\n{CODE}"}).items()
}


def verify(root, *arguments, **variables):
    """The exit status and the JSON."""
    done = nslint(root, "verify", "--no-build-isolation", "--format", "json", *arguments, **variables)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def verdicts(results):
    return [result["verdict"] for result in results]


def with_setup(folder, before="", modules=("solo",)):
    """A setuptools project whose setup.py first runs `before`."""
    call = f"from setuptools import setup\nsetup(name={folder!r}, version='1', py_modules={list(modules)})\n"
    return {f"{folder}/setup.py": f"{before}\n{call}"} | {f"{folder}/{name}.py": CODE for name in modules}
