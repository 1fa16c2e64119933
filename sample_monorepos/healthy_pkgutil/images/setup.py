from setuptools import find_packages, setup

NAME = "media-images"

setup(
    name=NAME,
    version="1.0.0",
    description="Reads pictures",
    package_dir={"": "src"},
    packages=find_packages("src"),
)
