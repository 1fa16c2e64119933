"""meson-python: meson.build is followed where it is plain, and is a doubt where it is not."""

import shutil

import pytest

from nslint.model.errors import FileError
from nslint.model.installs import FrontFinder
from tests.backends.oracle import assert_agrees, build_in_own_process, importable, lay_out, read, repository, settings

START = "project('acme-one')\npy = import('python').find_installation(pure: false)\n"
SOURCES = [f"src/acme/one/{name}" for name in ("__init__.py", "a.py", "b.py", "sub/c.py", "tests/t.py", "logo.png")]


def project(script, texts=None, **table):
    return repository(
        settings("meson", {"meson-python": table}), SOURCES, {"meson.build": START + script, **(texts or {})}
    )


def test_plain_installs_are_what_meson_builds(tmp_path):
    script = """
name = 'acme' / 'one'  # the package's folder
install_subdir('src/acme/one', install_dir: py.get_install_dir(subdir: 'copy'),
  exclude_directories: ['tests'], exclude_files: 'b.py')
install_subdir('src/acme/one/sub', install_dir: py.get_install_dir() / 'flat', strip_directory: true)
configure_file(output: '_version.py', configuration: {'a': 1}, install_dir: join_paths(py.get_install_dir(), name))
install_data('src/acme/one/a.py', rename: 'renamed.py', install_dir: py.get_install_dir())
if false
  py.install_sources('src/acme/one/a.py')
elif true
  subdir('src/acme/one')
else
  py.install_sources('src/acme/one/b.py')
endif
"""
    inner = """
sources = files('__init__.py')
foreach stem : ['a', 'b']
  sources += ['@0@.py'.format(stem)]
endforeach
py.install_sources(sources, subdir: name)
py.install_sources('sub/c.py', 'tests/t.py', subdir: f'@name@', preserve_path: true)
"""
    files = project(script, {"src/acme/one/meson.build": inner}, wheel={"exclude": ["*/tests/*"]})
    distribution = assert_agrees(lay_out(tmp_path / "repository", files), build_in_own_process)
    assert {name for name in importable(distribution.files) if name.startswith("acme/")} == {
        f"acme/one/{name}.py" for name in ("__init__", "a", "b", "sub/c", "_version")
    }
    ((_, (finder,)),) = distribution.installs["editable"].pth_files
    assert finder == FrontFinder("meson-python", distribution.files, merges_namespaces=False)


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_an_extension_module_is_what_meson_builds(tmp_path):
    script = "add_languages('c')\npy.extension_module('_fast', 'x.c', install: true, subdir: 'acme/one')\n"
    script += "py.extension_module('_unused', 'x.c')\n"
    root = lay_out(tmp_path / "repository", project(script, {"x.c": "int x;\n"}))
    assert importable(assert_agrees(root, build_in_own_process).files) == {"acme/one/_fast.so"}


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("if get_option('a')\n  py.install_sources('src/acme/one/a.py')\nendif", 4),
        ("py.install_sources(run_command('ls').stdout().split())", 3),
        ("py.install_sources('src/acme/one/a.py', subdir: get_option('a') ? 'x' : 'y')", 3),
        ("l = []\nif get_option('a')\n  l += 'src/acme/one/a.py'\nendif\npy.install_sources(l)", 7),
        ("foreach k, v : {'a': 'b'}\n  py.extension_module(k, v, install: true)\nendforeach", 4),
        ("if get_option('a')\n  subdir_done()\nendif\npy.install_sources('src/acme/one/a.py')", 6),
        ("install_subdir('../../../outside', install_dir: py.get_install_dir())", 3),
        ("custom_target(output: 'generated', install: true, install_dir: py.get_install_dir())", 3),
        ("meson.add_install_script('x.sh')", 3),
    ],
)
def test_what_only_meson_knows_is_a_doubt(script, line):
    distribution = read(project(script))
    assert [(doubt.path, doubt.line) for doubt in distribution.doubts] == [("libs/one/meson.build", line)]
    assert not distribution.files


@pytest.mark.parametrize(("tags", "doubts"), [("runtime,python-runtime", 0), ("runtime", 1)])
def test_a_choice_of_tags_is_a_doubt_unless_it_takes_all_modules(tags, doubts):
    assert len(read(project("", args={"install": [f"--tags={tags}"]})).doubts) == doubts


def test_uncertain_data_and_other_destinations_are_no_doubt():
    script = "if get_option('a')\n  py.install_sources('src/acme/one/logo.png')\nendif\n"
    script += "install_data(unknown(), install_dir: get_option('datadir') / 'x')\n"
    assert read(project(script)).doubts == ()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("endif", "belongs to no block"),
        ("x = (", "not valid Meson"),
        ("l = ['a']\n" + "l += l\n" * 40, "steps"),
        ("if a\n" * 200, "nested too deeply"),
    ],
    ids=["stray end", "open bracket", "growing list", "deep blocks"],
)
def test_a_bad_script_names_its_fault(script, cause):
    with pytest.raises(FileError, match=cause):
        read(project(script))
