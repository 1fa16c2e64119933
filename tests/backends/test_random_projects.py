"""Random layouts and settings, against the wheels and editable wheels that the real backends build of them."""

import random

import pytest

from tests.backends.oracle import FOLDER, assert_agrees, lay_out
from tests.backends.random_projects import GENERATORS, Layout
from tests.support.real import SCALE

EXAMPLES = {"hatchling": 80, "poetry": 40, "flit": 20, "pdm": 40, "uv": 60, "scikit": 20}
# Seeds that only the long mode reaches, of the kinds that are easy to get wrong.
RARE = {"hatchling": {1976, 2072}, "pdm": {468, 1911}, "uv": {1336}, "scikit": {747, 983}}


@pytest.mark.parametrize("backend", GENERATORS)
def test_the_prediction_is_what_the_backend_builds(backend, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("build")  # hatchling drops a .gitignore whose `test_*` matches a folder above
    built = 0
    seeds = sorted({*range(EXAMPLES[backend] * SCALE), *RARE.get(backend, ())})
    for seed in seeds:
        layout = Layout(random.Random(f"{backend} {seed}"))
        files, links = GENERATORS[backend](layout), layout.links()
        try:
            built += assert_agrees(lay_out(tmp_path / "repository", files, links)) is not None
        except AssertionError as error:
            pytest.fail(f"seed {seed}: {error}\n{files[f'{FOLDER}/pyproject.toml']}\n{list(files)}\n{links}")
    print(f"{backend}: {built} of {len(seeds)} projects build")
    assert built > len(seeds) / 4, "so few projects build that the comparison says little"
