"""catkin_pkg's `generate_distutils_setup`, with which a ROS package takes its name and version from package.xml."""

from __future__ import annotations

import os
from typing import Any
from xml.etree import ElementTree

from nslint.backends.setuptools.script.folders import Folders
from nslint.backends.setuptools.script.values import Unknowable, UnknownValue, known
from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.paths import join

_HINT = "repair the file: catkin_pkg reads the project's name and version from it"


def setup_arguments(tree: Tree, folders: Folders, /, package_xml_path: Any = ".", **keywords: Any) -> dict[str, Any]:
    file = os.fspath(known(package_xml_path))
    if not tree.is_file(folders.locate(file)):
        file = join(file, "package.xml")
    folders.note_opened(file)
    path = folders.locate(file)
    package = _parsed(tree, path)
    if any(_is_ament_cmake(build_type) for build_type in package.iterfind("{*}export/{*}build_type")):
        reason = "package.xml has ament_cmake build the package, which does not run this setup.py"
        raise FileError(folders.locate("setup.py"), reason, helper="ament_cmake")
    stated = {key: package.findtext(f"{{*}}{key}", "").strip() for key in ("name", "version")}
    for key, value in stated.items():
        if not value:
            raise FileError(path, f"the file has no <{key}>", hint=_HINT)
        if not isinstance(given := keywords.get(key, value), UnknownValue) and given != value:
            raise Unknowable(why=f"gives another {key} than package.xml")
    return keywords | stated


def _parsed(tree: Tree, path: str) -> ElementTree.Element:
    if not tree.is_file(path):
        raise Unknowable(why="reads a package.xml that is not in the repository")
    text = tree.text(path)
    if "<!ENTITY" in text:  # a few lines of those can expand to gigabytes
        raise FileError(path, "the file defines XML entities, which nslint does not expand")
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        complaint = str(error).partition(": line ")[0]
        raise FileError(path, f"the file is not valid XML: {complaint}", error.position[0], _HINT) from None


def _is_ament_cmake(build_type: ElementTree.Element) -> bool:
    return (build_type.text or "").strip() == "ament_cmake" and "condition" not in build_type.attrib
