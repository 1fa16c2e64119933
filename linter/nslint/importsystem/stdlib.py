"""The top-level names that the standard library takes, for each Python version."""

from __future__ import annotations

import sys
from functools import cache

from nslint.model.settings import PythonVersion

# From each version's `sys.stdlib_module_names`, less private names and those that only some platforms have.
# That list leaves out `test`, CPython's own tests, which python.org's, pyenv's and Debian's builds all have.
_PYTHON_3_10 = """
    __future__ _thread abc aifc antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb
    binascii binhex bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections
    colorsys compileall concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses
    dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler
    filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib gzip
    hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword
    lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder multiprocessing
    netrc nntplib ntpath nturl2path numbers opcode operator optparse os pathlib pdb pickle pickletools pipes pkgutil
    platform plistlib poplib posixpath pprint profile pstats pty py_compile pyclbr pydoc pydoc_data pyexpat queue
    quopri random re reprlib rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd
    smtplib sndhdr socket socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string
    stringprep struct subprocess sunau symtable sys sysconfig tabnanny tarfile telnetlib tempfile test textwrap this
    threading time timeit tkinter token tokenize trace traceback tracemalloc tty turtle turtledemo types typing
    unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser wsgiref xdrlib xml xmlrpc zipapp
    zipfile zipimport zlib zoneinfo
"""
_ADDED_AND_REMOVED = {
    (3, 11): ("tomllib", "binhex"),
    (3, 12): ("", "asynchat asyncore distutils imp smtpd"),
    (3, 13): (
        "",
        """
        aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nntplib pipes sndhdr sunau telnetlib uu
        xdrlib
        """,
    ),
    (3, 14): ("annotationlib compression", ""),
    (3, 15): ("profiling", "sre_compile sre_constants sre_parse"),
}

# Built in or frozen, and so ahead of even PYTHONPATH.
BEFORE_SYS_PATH = frozenset({"abc", "builtins", "codecs", "gc", "io", "itertools", "marshal", "os", "sys", "time"})


@cache
def in_any_standard_library() -> frozenset[str]:
    """Return the standard library's names in any version, with the private ones and those of one platform."""
    added = (name for names, _ in _ADDED_AND_REMOVED.values() for name in names.split())
    return frozenset((*_PYTHON_3_10.split(), *added, *sys.stdlib_module_names, "__main__"))


def is_private_or_for_one_platform(name: str) -> bool:
    """Whether a name is one that `standard_library` leaves out, such as `_socket` or `winreg`."""
    return name == "__main__" or (
        name in sys.stdlib_module_names and name not in standard_library(sys.version_info[:2])
    )


@cache
def standard_library(python: PythonVersion) -> frozenset[str]:
    names = set(_PYTHON_3_10.split())
    for version, (added, removed) in _ADDED_AND_REMOVED.items():
        if version <= python:
            names = names.union(added.split()).difference(removed.split())
    return frozenset(names)
