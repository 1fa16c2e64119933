"""Random projects, against the wheels that the real backends build from their sdists."""

import random

import pytest
import tomlkit

from nslint.backends import read_distribution
from nslint.backends.gitignore import matching
from nslint.backends.project import Project
from nslint.backends.sdists import NoWheel, loss_through_sdist
from nslint.files.toml import read_toml
from nslint.files.working_tree import working_tree
from nslint.model.errors import FileError
from tests.backends import test_setuptools_random
from tests.backends.oracle import FOLDER, lay_out
from tests.backends.random_projects import GENERATORS, Layout
from tests.support.real import SCALE
from tests.support.sdist_oracle import really_built

EXAMPLES = {"hatchling": 60, "poetry": 40, "flit": 40, "setuptools": 14, "pdm": 10, "uv": 10}
# Seeds that only the long mode reaches.
RARE = {"hatchling": [148, 160, 181, 220, 259], "poetry": [45, 50, 176], "setuptools": [38]}
PYPROJECT = f"{FOLDER}/pyproject.toml"


def random_project(backend, seed):
    if backend == "setuptools":
        files = test_setuptools_random.random_project(seed)
        rng = random.Random(seed)
        if rng.random() < 0.5:
            doomed = rng.choice([path for path in files if "/" in path])
            files["MANIFEST.in"] = files.get("MANIFEST.in", "") + f"\nexclude {doomed}\n"
        return {f"{FOLDER}/{path}": text.replace("../*.py", "*.py") for path, text in files.items()}
    layout = Layout(random.Random(f"sdist {backend} {seed}"))
    files = GENERATORS[backend](layout)
    pyproject = tomlkit.loads(files[PYPROJECT]).unwrap()
    if backend == "hatchling":
        # Where a .gitignore matches the project's own folder, git would hide the whole project from nslint.
        ignores = {path: text.splitlines() for path, text in files.items() if path.endswith(".gitignore")}
        files |= {path: "" for path, lines in ignores.items() if matching(lines, [f"?/{FOLDER}"], path)}
        pyproject["tool"]["hatch"]["build"]["targets"]["sdist"] = layout.options(
            {
                "include": (0.3, lambda: layout.some(layout.ignore_pattern, 3)),
                "exclude": (0.3, lambda: layout.some(layout.ignore_pattern)),
                "only-include": (0.15, lambda: [layout.path()]),
                "packages": (0.1, lambda: [layout.folder()]),
            }
        )
    elif backend == "flit":
        pyproject["tool"]["flit"]["sdist"] = {"exclude": layout.some(layout.pattern)}
    elif backend == "poetry" and layout.rng.random() < 0.4:
        pyproject["tool"]["poetry"].setdefault("include", []).append({"path": layout.path(), "format": "wheel"})
    return files | {PYPROJECT: tomlkit.dumps(pyproject)}


def predicted_loss(root):
    """The lost files, or "refused". None for a project whose direct wheel is not known."""
    tree = working_tree(root, use_git=False)
    project = Project(tree, FOLDER, read_toml(tree, PYPROJECT), (3, 12))
    try:
        distribution = read_distribution(project)
    except FileError:
        return None
    if distribution.doubts or distribution.is_empty:
        return None
    loss = loss_through_sdist(project, distribution)
    return [] if loss is None else "refused" if isinstance(loss, NoWheel) else sorted(loss.files)


@pytest.mark.parametrize("backend", EXAMPLES)
def test_the_lost_files_are_those_that_real_builds_lose(backend, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("build")  # hatchling drops a .gitignore whose `test_*` matches a folder above
    projects = {
        seed: random_project(backend, seed) for seed in (*range(EXAMPLES[backend] * SCALE), *RARE.get(backend, ()))
    }
    predictions = {seed: predicted_loss(lay_out(tmp_path / str(seed), files)) for seed, files in projects.items()}
    seeds = [seed for seed in projects if predictions[seed] is not None]
    wrong, losses = [], 0
    for seed, real in zip(seeds, really_built(tmp_path / str(seed) / FOLDER for seed in seeds), strict=True):
        if real["direct"] and real["has sdist"]:
            rebuilt = real["from sdist"]
            lost = "refused" if rebuilt is None else [path for path in real["direct"] if path not in rebuilt]
            losses += bool(lost)
            if predictions[seed] != lost:
                wrong.append((seed, predictions[seed], lost))
    print(f"{backend}: {losses} of {len(seeds)} projects lose something")
    assert not wrong
    assert losses or backend in ("pdm", "uv"), "no project loses anything, so the comparison says little"
