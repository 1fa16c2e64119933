"""Every key that a reader looks at, with a wrong type or an odd value: a result or a FileError, never a crash."""

import copy
import random

import pytest
import tomlkit

from nslint.model.errors import FileError
from nslint.model.paths import leaves_tree
from tests.backends.oracle import FOLDER, read, repository, settings
from tests.support.real import SCALE

SOURCES = ["src/acme_one/__init__.py", "src/acme_one/old.py", "src/acme/log/x.py", "hook.py"]
MESON = """project('one')
py = import('python').find_installation()
foreach name : ['old']
  if true
    py.install_sources(files('src/acme_one' / name + '.py'), subdir: '@0@'.format(name), preserve_path: true)
  else
    custom_target(output: ['a.py'], install: true, install_dir: py.get_install_dir(subdir: f'@name@'))
  endif
endforeach
install_subdir('src/acme', install_dir: py.get_install_dir(), exclude_files: ['x.py'])
py.extension_module('_a', install: true)
subdir('.')
"""
CMAKE = """project(one)
set(A "a;b")
pybind11_add_module(a x.cpp)
if(X)
  install(DIRECTORY src/acme/ DESTINATION ${A} PATTERN "*.py")
endif()
install(TARGETS a LIBRARY DESTINATION acme_one)
install(FILES hook.py DESTINATION . RENAME x.py)
add_subdirectory(.)
"""
TEXTS = {"Cargo.toml": '[package]\nname = "one"\n', "meson.build": MESON, "CMakeLists.txt": CMAKE}
PROJECT = {
    "dependencies": ["a"],
    "dynamic": ["classifiers"],
    "scripts": {"a": "b:c"},
    "gui-scripts": {"a": "b:c"},
    "entry-points": {"group": {"a": "b"}},
    "import-names": ["acme_one"],
    "import-namespaces": ["acme"],
}
HATCH = {
    "packages": ["src/acme_one"],
    "only-include": ["src"],
    "include": ["*.py"],
    "exclude": ["old.py"],
    "artifacts": ["*.so"],
    "sources": {"src": ""},
    "force-include": {"hook.py": "forced.py"},
    "only-packages": True,
    "ignore-vcs": False,
    "dev-mode-exact": False,
    "hooks": {"vcs": {"version-file": "v.py"}, "custom": {"path": "hook.py", "enable-by-default": True}},
}
POLYLITH = {"bricks": {"src/acme/log": "acme/log"}, "build": {"top-namespace": "top"}}
POETRY = {
    "name": "acme-one",
    "version": "1.0",
    "package-mode": True,
    "packages": [{"include": "acme_one", "from": "src", "to": "x", "format": ["wheel"]}],
    "include": [{"path": "hook.py", "format": "wheel"}],
    "exclude": ["**/old.py"],
    "build": {"script": "hook.py", "generate-setup-file": False},
    "dependencies": {
        "a": "^1",
        "b": [
            {"version": "~1", "python": "^3.9", "platform": "linux", "markers": "", "extras": ["x"], "optional": False}
        ],
    },
    "scripts": {"a": "b:c", "d": {"reference": "e:f", "type": "console"}},
    "plugins": {"group": {"a": "b"}},
}
PDM = {
    "includes": ["src/acme_one"],
    "excludes": ["**/old.py"],
    "source-includes": ["tests"],
    "package-dir": "src",
    "editable-backend": "editables",
    "run-setuptools": False,
    "custom-hook": "hook.py",
}
UV = {
    "module-root": "src",
    "module-name": ["acme_one"],
    "namespace": True,
    "default-excludes": True,
    "source-exclude": ["a"],
    "wheel-exclude": ["/b/**"],
}
MATURIN = {
    "python-source": "src",
    "module-name": "acme_one._core",
    "python-packages": ["acme"],
    "manifest-path": "Cargo.toml",
    "bindings": "pyo3",
    "include": [{"path": "hook.py", "format": "wheel"}],
    "exclude": ["old.py"],
}
SCIKIT = {
    "wheel": {
        "packages": {"acme_one": "src/acme_one"},
        "exclude": ["old.py"],
        "cmake": True,
        "install-dir": "x",
        "force-include": {"hook.py": "forced.py"},
    },
    "sdist": {"include": ["a"], "exclude": ["b"], "inclusion-mode": "default"},
    "cmake": {"source-dir": "."},
    "editable": {"mode": "redirect"},
    "generate": [{"path": "acme_one/v.py", "location": "install"}],
}
FLIT_OLD = {"metadata": {"module": "acme_one", "dist-name": "a", "requires": ["b"]}, "entrypoints": {"g": {"a": "b"}}}


def without(key, table):
    return {name: value for name, value in table.items() if name != key}


PYPROJECTS = {
    "project": settings("flit", {"flit": {"module": {"name": "acme_one"}}}, **PROJECT),
    "old flit": without("project", settings("flit", {"flit": FLIT_OLD})),
    "hatchling": settings("hatchling", {"hatch": {"build": {"targets": {"wheel": HATCH}}}}),
    "polylith": settings(
        "hatchling",
        {
            "hatch": {
                "build": {
                    "include": ["*.py"],
                    "skip-excluded-dirs": True,
                    "dev-mode-dirs": ["."],
                    "hooks": {"polylith-bricks": {}},
                }
            },
            "polylith": POLYLITH,
        },
    ),
    "poetry": without("project", settings("poetry", {"poetry": POETRY})),
    "pdm": settings("pdm", {"pdm": {"build": PDM, "version": {"write_to": "v.py"}}}),
    "uv": settings("uv", {"uv": {"build-backend": UV}}),
    "maturin": settings("maturin", {"maturin": MATURIN}),
    "scikit": settings("scikit", {"scikit-build": SCIKIT}),
    "meson": settings(
        "meson", {"meson-python": {"wheel": {"exclude": ["a"], "include": ["b"]}, "args": {"install": ["c"]}}}
    ),
}
UNREAD = {"requires", "description"}
ODD_VALUES = [True, [], [[]], [{}], ["a"], {}, {"a": 1}, {"": ""}, "", ".", "..", "/", "../../../..", "/etc", "C:\\x"]
ODD_VALUES += [
    "**",
    "**/" * 50 + "*",
    "[",
    "[z-a]",
    "!",
    "\\",
    "a\0b",
    "a\nb",
    "é ü",
    "a/" * 3000,
    "a." * 3000,
    "^" + "9" * 5000,
]


def places(value, above=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, inner in items:
        yield (*above, key)
        yield from places(inner, (*above, key))


def changed(pyproject, place, value):
    result = holder = copy.deepcopy(pyproject)
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return result


def read_with(pyproject, texts=TEXTS):
    return read(repository(pyproject, SOURCES, texts))


def assert_stays_in_the_tree(distribution):
    assert not any(map(leaves_tree, [*distribution.files.values(), *distribution.source_roots]))


@pytest.mark.parametrize("name", PYPROJECTS)
def test_a_number_anywhere_is_an_error_that_names_the_key(name):
    pyproject = PYPROJECTS[name]
    assert read_with(pyproject).files
    for place in places(pyproject):
        if UNREAD.isdisjoint(place[:2]):
            key = next(key for key in reversed(place) if isinstance(key, str))
            with pytest.raises(FileError, match=f"{key} must be") as caught:
                read_with(changed(pyproject, place, 7))
            assert caught.value.path == f"{FOLDER}/pyproject.toml"


@pytest.mark.parametrize("name", PYPROJECTS)
def test_no_odd_value_crashes_a_reader(name):
    pyproject = PYPROJECTS[name]
    rng = random.Random(name)
    for place in places(pyproject):
        for value in rng.sample(ODD_VALUES, min(4 * SCALE, len(ODD_VALUES))):
            try:
                assert_stays_in_the_tree(read_with(changed(pyproject, place, value)))
            except FileError as error:
                assert error.reason


@pytest.mark.parametrize(("name", "file"), [("meson", "meson.build"), ("scikit", "CMakeLists.txt")])
def test_no_mangled_build_file_crashes_a_reader(name, file):
    rng = random.Random(name)
    files = repository(PYPROJECTS[name], SOURCES, TEXTS)
    for _ in range(300 * SCALE):
        text = TEXTS[file]
        for _ in range(rng.randint(1, 3)):
            start, other = rng.randrange(len(text)), rng.randrange(len(text))
            piece = rng.choice(["", text[other : other + rng.randint(1, 12)], *"()[]{}'\"\n\0:,", "../../../", " "])
            text = text[:start] + piece + text[start + rng.randint(0, 12) :]
        try:
            assert_stays_in_the_tree(read(files | {f"{FOLDER}/{file}": text}))
        except FileError as error:
            assert error.path.endswith(file)


@pytest.mark.parametrize("name", PYPROJECTS)
def test_a_byte_order_mark_and_crlf_change_nothing(name):
    texts = TEXTS | {"pyproject.toml": tomlkit.dumps(PYPROJECTS[name])}
    files = repository(PYPROJECTS[name], SOURCES, TEXTS)
    saved = files | {f"{FOLDER}/{file}": "\ufeff" + text.replace("\n", "\r\n") for file, text in texts.items()}
    clean, other = read(files), read(saved)
    assert (other.metadata, other.files, other.installs, other.doubts) == (
        clean.metadata,
        clean.files,
        clean.installs,
        clean.doubts,
    )
