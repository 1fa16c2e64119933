"""A setup.py, worked out without running it. Each class builds on the one before it:

`Expressions`, `Calls`, `Assignments`, `Statements`. A method named after an `ast` class handles that kind of node.
"""
