from setuptools import find_packages, setup

NAME = "media-video"

setup(
    name=NAME,
    version="1.0.0",
    description="Reads films",
    package_dir={"": "src"},
    packages=find_packages("src"),
)
