"""The line of every key of the configuration file."""

from nslint.files.toml_lines import lines_of_keys

__all__ = ["lines_of_keys"]
