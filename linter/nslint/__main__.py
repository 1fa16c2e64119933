"""The process: `nslint` and `python -m nslint`."""

import gc
import sys


def run() -> None:
    # A run builds many small objects and drops few. Looking for cycles among them would cost a fifth of its time.
    gc.disable()
    from nslint.cli import main

    status = main()
    gc.freeze()  # Python collects as it exits, even so
    sys.exit(status)


if __name__ == "__main__":
    run()
