"""The configuration: what can be set, and which value wins."""

from nslint.config.effective import Configuration, load_configuration

__all__ = ["Configuration", "load_configuration"]
