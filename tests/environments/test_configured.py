import pytest

from nslint.model.errors import NslintError
from nslint.model.settings import NamedEnvironment
from tests.environments.support import environments_of, part
from tests.support.trees import write

PARTS = {**part("libs/a", ["core"]), **part("libs/b"), **part("core"), **part("libs/demo")}


def environment(root, files=None, **described):
    return environments_of(write(root, PARTS | (files or {})), environments=described)


def test_later_installs_win_and_dependencies_come_as_wheels(tmp_path):
    environments = environment(tmp_path, ci=NamedEnvironment(install=(("editable", "libs/*"), ("path", "./libs/b/"))))
    assert environments.configured == ("ci",)
    assert environments["ci"].plan == (("wheel", "core"), ("editable", "libs/a"), ("path", "libs/b"))


def test_extends(tmp_path):
    environments = environment(
        tmp_path,
        {"requirements.txt": "-e libs/a\n-e core", "tools/x.py": ""},
        base=NamedEnvironment(extends="requirements.txt", python_path=("tools",)),
        dev=NamedEnvironment(extends="base", install=(("wheel", "libs/demo"),), working_directory="."),
    )
    assert environments["dev"].plan == (("editable", "core"), ("editable", "libs/a"), ("wheel", "libs/demo"))
    assert environments["dev"].python_path == (".", "tools")


@pytest.mark.parametrize(
    ("described", "message"),
    [
        ({"dev": NamedEnvironment()}, "no environment named 'dev2'; did you mean 'dev'?"),
        ({}, "declares none"),
        ({"dev2": NamedEnvironment(install=(("wheel", "lib/*"),))}, "matches no distribution's folder"),
        ({"dev2": NamedEnvironment(python_path=("../x",))}, "not a folder of the repository"),
        ({"dev2": NamedEnvironment(extends="b"), "b": NamedEnvironment(extends="dev2")}, "in a circle"),
    ],
)
def test_mistake_is_named(tmp_path, described, message):
    with pytest.raises(NslintError, match=message):
        environment(tmp_path, **described).named("dev2")
