"""The resolver against the running interpreter, on random trees in random `sys.path` orders."""

import json
import random
import subprocess
import sys
from itertools import product

import pytest

import nslint
from tests.support.monorepos import DECLARE
from tests.support.real import SCALE
from tests.support.trees import EXTEND_PATH, project, write

BATCH = 50
NAMES = [".".join(parts) for depth in (1, 2, 3) for parts in product("xy", repeat=depth)]
INITS = [
    "",
    "",
    "VALUE = 1\n",
    EXTEND_PATH,
    "from pkgutil import extend_path as more\n__path__ = more(__path__, __name__)\n",
    '"""Doc."""\r\nimport pkgutil\r\n__path__ = pkgutil.extend_path(__path__, __name__)\r\n',
    "def never():\n    global __path__\n    " + EXTEND_PATH,
    "# " + EXTEND_PATH,
    DECLARE,
    '__import__("pkg_resources").declare_namespace(__name__)\n',
]

PROBE = """
import importlib, json, os, pkgutil, sys
answers, modules, start = [], set(sys.modules), list(sys.path)
for root, entries, names in json.load(sys.stdin):
    sys.path[:] = [os.path.join(root, entry) for entry in entries] + start
    relative = lambda path: path and os.path.relpath(path, root).replace(os.sep, "/")
    answers.append({})
    for name in names:
        try:
            module = importlib.import_module(name)
            places = list(map(relative, getattr(module, "__path__", ())))
            answers[-1][name] = [relative(getattr(module, "__file__", None)), places]
        except ImportError:
            answers[-1][name] = None
        for added in set(sys.modules) - modules:
            del sys.modules[added]
print(json.dumps(answers))
"""


def random_files(chance, folder=""):
    files = {}
    for part in "xy" if folder.count("/") < 3 else ():
        if chance.random() < 0.12:
            files[f"{folder}{part}.py"] = ""
        if chance.random() < 0.6:
            files |= random_files(chance, f"{folder}{part}/")
            marker = chance.choice(["__init__.py", "__init__.py", "__init__.pyi", "data.txt", "data.txt"])
            files[f"{folder}{part}/{marker}"] = chance.choice(INITS)
    return files


def prediction(trace):
    last = trace.steps[-1]
    found = last.name == trace.module and last.result in ("package", "namespace", "module")
    return [trace.origin, list(last.search_locations)] if found else None


@pytest.mark.parametrize("batch", range(4 * SCALE))
def test_origins_and_search_locations_are_importlibs(tmp_path, batch):
    questions, predicted = [], []
    for seed in range(batch * BATCH, (batch + 1) * BATCH):
        chance = random.Random(seed)
        root, folders = tmp_path / str(seed), chance.sample("abcd", chance.randint(1, 4))
        for folder in folders:
            write(root, project(folder, random_files(chance) | {f"own_{folder}.py": ""}))
        traces = nslint.explain(*NAMES, path=root, install=[("path", folder) for folder in folders]).modules
        predicted.append({trace.module: prediction(trace) for trace in traces})
        questions.append((str(root), [f"{folder}/src" for folder in folders], NAMES))
    command = [sys.executable, "-I", "-S", "-B", "-c", PROBE]
    real = json.loads(subprocess.run(command, input=json.dumps(questions), capture_output=True, text=True).stdout)
    for question, expected, got in zip(questions, real, predicted, strict=True):
        assert got == expected, question
