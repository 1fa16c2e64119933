"""catkin_pkg's `generate_distutils_setup`, against real builds."""

import pytest

from nslint.model.errors import FileError
from tests.support.setuptools_oracle import predicted, read, really_built
from tests.support.trees import write

PACKAGE = """<?xml version="1.0" encoding="UTF-8"?>
<package format="3">
  <name> acme_arm </name>
  <version>1.2.3</version>
  <description>Ein Arm für Roboter</description>
  <maintainer email="a@example.invalid">A</maintainer>
  <license>MIT</license>
  <depend>rospy</depend>
</package>
"""
LISTED = "packages=['acme_arm'], package_dir={'': 'src'}"


def project(arguments=LISTED, package=PACKAGE, place="package.xml", then=""):
    script = (
        "from setuptools import setup\nfrom catkin_pkg.python_setup import generate_distutils_setup\n"
        f"arguments = generate_distutils_setup({arguments})\n{then}\nsetup(**arguments)\n"
    )
    return {"setup.py": script, place: package, "src/acme_arm/__init__.py": "", "src/acme_arm/hand/__init__.py": ""}


def test_against_real_wheels(tmp_path):
    projects = [
        project(),
        project(""),
        project(f"name='acme_arm', install_requires=['numpy'], {LISTED}", then="arguments['py_modules'] = []"),
        project(then="arguments['packages'].append('acme_arm.hand')"),
        project(f"'ros', {LISTED}", place="ros/package.xml"),
        project("package_xml_path='ros/package.xml'", place="ros/package.xml"),
        project(package="\ufeff" + PACKAGE.replace("\n", "\r\n")),
    ]
    built = really_built([write(tmp_path / str(number), files) for number, files in enumerate(projects)])
    assert "refused" not in built
    assert list(map(predicted, projects)) == built


@pytest.mark.parametrize(
    "package",
    [
        *("", PACKAGE[:90], PACKAGE.encode("utf-16"), "<package/>", "<package>\0</package>"),
        '<!DOCTYPE package [<!ENTITY a "b">]><package>&a;</package>',
    ],
)
def test_a_damaged_file_is_named(package):
    with pytest.raises(FileError, match=r"^libs/one/package\.xml:"):
        read(project(package=package))


@pytest.mark.parametrize("files", [project("name='other'"), project(place="elsewhere.xml"), project("**unknown()")])
def test_what_stays_a_doubt(files):
    assert read(files).doubts


def test_a_script_that_ament_cmake_passes_over_says_nothing():
    export = "<export><build_type{}>ament_cmake</build_type></export></package>"
    with pytest.raises(FileError, match="does not run this setup"):
        read(project(package=PACKAGE.replace("</package>", export.format(""))))
    assert read(project(package=PACKAGE.replace("</package>", export.format(' condition="$ROS_VERSION == 2"')))).files
