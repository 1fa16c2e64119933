"""maturin, against real builds. A local crate named pyo3-ffi makes it build an extension without the network."""

import shutil

import pytest

from nslint.model.errors import FileError
from tests.backends.oracle import assert_agrees, build_in_own_process, importable, lay_out, read, repository, settings

LIBRARY = """
[package]
name = "acme-one"
version = "1.0.0"
edition = "2021"
[lib]
name = "acme_one"
crate-type = ["cdylib"]
[dependencies]
pyo3-ffi = { path = "ffi" }
"""
PROGRAM = '[package]\nname = "acme-one"\nversion = "1.0.0"\nedition = "2021"\n'


def library(folder="."):
    return {
        f"{folder}/Cargo.toml": LIBRARY,
        f"{folder}/src/lib.rs": "",
        f"{folder}/ffi/Cargo.toml": '[package]\nname = "pyo3-ffi"\nversion = "0.27.0"\nedition = "2021"\n',
        f"{folder}/ffi/src/lib.rs": "",
    }


CASES = {
    "pure Rust": ({}, [], library(), {"acme_one/__init__.py", "acme_one/acme_one.so"}),
    "pure Rust with a dotted name": ({"module-name": "acme.fast"}, [], library(), {"fast/__init__.py", "fast/fast.so"}),
    "beside the crate": ({}, ["acme_one/__init__.py"], library(), {"acme_one/__init__.py", "acme_one/acme_one.so"}),
    "the whole top package": (
        {"python-source": "python", "module-name": "acme.one._core"},
        ["python/acme/__init__.py", "python/acme/one/__init__.py", "python/acme/two/x.py", "python/other/x.py"],
        library(),
        {"acme/__init__.py", "acme/one/__init__.py", "acme/two/x.py", "acme/one/_core.so"},
    ),
    "src layout": (
        {},
        ["src/acme_one/__init__.py"],
        library("rust"),
        {"acme_one/__init__.py", "acme_one/acme_one.so"},
    ),
    "includes and excludes": (
        {
            "python-source": "python",
            "python-packages": ["other"],
            "include": ["extra/*.py", {"path": "loose.py", "format": "wheel"}, {"path": "sdist.py", "format": "sdist"}],
            "exclude": ["**/test_*.py", {"path": "python/acme_one/old/**", "format": ["wheel"]}],
        },
        [
            *(f"python/acme_one/{name}.py" for name in ("__init__", "test_a", "old/x")),
            *("python/other/x.py", "python/loose.py", "extra/y.py", "sdist.py"),
        ],
        library(),
        {"acme_one/__init__.py", "acme_one/acme_one.so", "other/x.py", "loose.py", "extra/y.py"},
    ),
    "a program alone": ({}, ["acme_one/__init__.py"], {"Cargo.toml": PROGRAM, "src/main.rs": "fn main() {}"}, set()),
    "a program": (
        {"module-name": "acme_one"},
        ["acme_one/__init__.py"],
        {"Cargo.toml": PROGRAM, "src/main.rs": "fn main() {}"},
        {"acme_one/__init__.py"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_modules(case, tmp_path, monkeypatch):
    table, sources, texts, expected = CASES[case]
    files = repository(settings("maturin", {"maturin": table}), sources, texts)
    assert importable(read(files).files) == expected
    if shutil.which("cargo") is None:
        pytest.skip("maturin needs cargo")
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")
    assert assert_agrees(lay_out(tmp_path / "repository", files), build_in_own_process)


def test_the_name_can_come_from_the_crate():
    pyproject = settings("maturin")
    del pyproject["project"]
    assert read(repository(pyproject, [], library())).name == "acme-one"


def test_generated_bindings_are_a_doubt():
    (doubt,) = read(repository(settings("maturin", {"maturin": {"bindings": "uniffi"}}), [], library())).doubts
    assert "uniffi" in doubt.reason


def test_a_project_without_a_crate_is_refused():
    with pytest.raises(FileError, match=r"no Cargo\.toml"):
        read(repository(settings("maturin"), []))
