"""The formats of `nslint check`, one a module."""
