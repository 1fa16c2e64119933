"""Run one line of Python, and record how it ends. The text of this file runs in the trial's interpreter.

python -I -c TEXT CODE RESULT.json
"""

import json
import sys


def _attempt(code: str) -> dict[str, str]:
    try:
        exec(code, {"__name__": "trial"})
    except BaseException as error:
        while isinstance(error.__context__, ImportError):  # a handler has raised another error in its place
            error = error.__context__
        subject = getattr(error, "name" if isinstance(error, ImportError) else "filename", None)
        return {"error": type(error).__name__, "message": str(error), "subject": str(subject or "")}
    return {}


if __name__ == "__main__":
    _, code, result = sys.argv
    outcome = _attempt(code)
    with open(result, "w", encoding="utf-8") as file:
        json.dump(outcome, file)
