from setuptools import find_packages, setup

NAME = "media-audio"

setup(
    name=NAME,
    version="1.0.0",
    description="Reads sound files",
    package_dir={"": "src"},
    packages=find_packages("src"),
)
