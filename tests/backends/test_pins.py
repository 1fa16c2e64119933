"""Older backends that `build-system.requires` pins. The expected values come from real builds with them."""

import pytest

from nslint.backends.refusals import BuildError
from nslint.model.errors import FileError
from tests.backends.oracle import read, repository, settings

SOURCES = ["acme/tax/__init__.py", "tests/test_a.py"]


def pinned(backend, pin, tool=None, texts=None, **project):
    pyproject = settings(backend, tool, **project)
    pyproject["build-system"]["requires"] = [pin]
    return read(repository(pyproject, SOURCES, texts))


@pytest.mark.parametrize(
    "pin", ["hatchling==1.18.0", "Hatchling >=1.8, <1.19", "hatchling~=1.17.0", "hatchling==1.9.*"]
)
def test_an_old_hatchling_ships_every_module_where_it_finds_no_package(pin):
    assert list(pinned("hatchling", pin).files) == ["acme/tax/__init__.py"]


@pytest.mark.parametrize(
    "pin", ["hatchling", "hatchling==1.19.1", "hatchling~=1.17", "hatchling<2", "hatchling<1.19; python_version<'3'"]
)
def test_a_newer_one_refuses(pin):
    with pytest.raises(BuildError, match="does not build"):
        pinned("hatchling", pin)


@pytest.mark.parametrize(
    ("backend", "pin", "tool", "needed"),
    [
        ("flit", "flit_core<3.5", {"flit": {"module": {"name": "acme.tax"}}}, "flit-core>=3.5"),
        ("poetry", "poetry-core==1.9.1", {"poetry": {"packages": [{"include": "acme"}]}}, "poetry-core>=2"),
        ("uv", "uv_build<0.7.4", {"uv": {"build-backend": {"module-name": "acme.tax"}}}, "uv-build>=0.7.13"),
    ],
)
def test_a_setting_that_is_newer_than_the_pin_stops_the_build(backend, pin, tool, needed):
    with pytest.raises(BuildError) as raised:
        pinned(backend, pin, tool)
    assert pin in raised.value.reason
    assert needed in raised.value.hint


def test_an_old_setuptools_does_not_read_pyproject():
    with pytest.raises(FileError, match="passed over by the pinned setuptools<61") as raised:
        pinned("setuptools", "setuptools<61")
    assert not isinstance(raised.value, BuildError)


@pytest.mark.parametrize(
    ("backend", "pin", "name"),
    [
        ("setuptools", "setuptools==75.8.0", "__editable__.Acme.Tax-1.0.pth"),
        ("setuptools", "setuptools<82", "__editable__.acme_tax-1.0.pth"),
        ("pdm", "pdm-backend<2.5", "acme_tax.pth"),
        ("pdm", "pdm-backend", "_editable_impl_acme_tax.pth"),
    ],
)
def test_the_name_that_orders_an_editable_install(backend, pin, name):
    assert pinned(backend, pin, name="Acme.Tax").installs["editable"].pth_files[0].name == name
