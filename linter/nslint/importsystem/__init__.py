"""A model of CPython's start-up and import system, part for part: `site`, the finders, and the import itself."""
