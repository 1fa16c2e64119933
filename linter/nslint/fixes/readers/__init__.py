"""What reads an `__init__.py` besides Python's import system: a build, the package's own code, or pytest.

The simulation knows only imports, so these decide whether a file may be deleted or changed at all.
"""
