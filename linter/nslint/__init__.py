"""A linter for Python namespace packages."""
