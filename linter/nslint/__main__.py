"""The process: `nslint` and `python -m nslint`.

Under `python -m`, the working directory leads `sys.path` until it is taken off below. So this module and the package's
`__init__.py` import nothing at the top that Python has not loaded already.
"""

import os
import sys


def run() -> None:
    import atexit
    import gc

    # A run builds many small objects and drops few. Looking for cycles among them would cost a fifth of its time.
    gc.disable()
    from nslint.cli import main
    from nslint.files.second_core import second_core_allowed

    with second_core_allowed():
        status = main()
    # All output is flushed as it is written. Python's own way out would go on to free each module and object.
    atexit._run_exitfuncs()
    os._exit(status)


def _drop_working_directory() -> None:
    """Or a file such as the checked repository's `argparse.py` would run in place of the standard module."""
    try:
        working_directory = os.getcwd()
    except OSError:  # it has been deleted, and then Python does not add it
        return
    if sys.path and sys.path[0] in ("", working_directory):
        del sys.path[0]


if __name__ == "__main__":
    _drop_working_directory()
    run()
