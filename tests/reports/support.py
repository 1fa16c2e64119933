"""Small broken repositories for the tests of what nslint prints."""

from tests.support.trees import project

CODE = "def run():\n    return 1\n"
STRAY = "a/src/acme/__init__.py"

# Each would act as a command, as markup or as a line break if it were written out as it is.
HOSTILE_NAMES = [
    "line\n::error::injected",
    "::error::injected",
    "x##[error]injected",
    "escape\x1b[31mred\x07\r",
    "bidi\u202eexe\u2028",
    "bytes\udcff\udc80",
    "quotes'\"`touch injected`$(touch injected);&|!\\",
    "<img src=x onerror=alert(1)>[link](x)@someone|{0}%0A,*_a_*",
]


def stray_repository(victims=1, folder="a"):
    """One empty acme/__init__.py, and siblings that it hides."""
    files = project(folder, {"acme/__init__.py": "", "acme/a/__init__.py": CODE}, name="acme-a")
    for number in range(victims):
        files |= project(f"v{number}", {f"acme/v{number}/__init__.py": CODE})
    return files


def with_unjudged_import():
    """Whether acme.lazy has the name, only running it would tell."""
    lazy = project("lazy", {"acme/lazy/__init__.py": "def __getattr__(name): ...\n"})
    return lazy | project("user", {"acme/user/__init__.py": "from acme.lazy import RATE\n"}, ["lazy"])


def healthy_repository():
    return project("a", {"acme/a/__init__.py": CODE}) | project("b", {"acme/b/__init__.py": CODE})


def stray_at_every_level(levels):
    files = {}
    for number in range(levels):
        level = f"acme/level{number}"
        files |= project(f"a{number}", {f"{level}/__init__.py": "", f"{level}/a.py": CODE})
        files |= project(f"b{number}", {f"{level}/b.py": CODE})
    return files


def stray_in_many(strays):
    """Several culprits at one level, outnumbered by native portions."""
    files = stray_repository(strays + 1)
    for number in range(1, strays):
        files |= project(f"a{number}", {"acme/__init__.py": "", f"acme/a{number}.py": CODE})
    return files


def with_undeclared_imports(*siblings):
    """`store` imports these plugins of acme.llms, in this order, and requires none. A stray file hides three others."""
    imports = "".join(f"import acme.llms.{name}\n" for name in siblings)
    files = project(
        "store", {"acme/stores/mongo/__init__.py": "from . import base", "acme/stores/mongo/base.py": imports}
    )
    files |= project("cache", {"acme/stores/cache/__init__.py": CODE})
    for name in ("first", "second"):
        files |= project(name, {f"acme/llms/{name}/__init__.py": CODE})
    for name in ("stray", "w0", "w1", "w2"):
        files |= project(name, {f"acme/words/{name}/__init__.py": CODE})
    return files | {"stray/src/acme/words/__init__.py": ""}
