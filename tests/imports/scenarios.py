"""Code for the package `acme.web`: mistakes, and the healthy code that looks like them.

`acme-web` requires `acme-core`, and not `acme-mail`. `fastjson` and `client`, which requires it, come from outside.
"""

from typing import NamedTuple

CORE = "core/src/acme/core"
WEB = "web/src/acme/web"


class Scenario(NamedTuple):
    code: str
    files: dict = {}  # noqa: RUF012
    requires: tuple = ()
    settings: str = ""  # follows the keys of `[project]`


def with_core(code, **modules):
    return Scenario(code, {f"{CORE}/{name}.py": text for name, text in modules.items()})


def with_own(code, **modules):
    return Scenario(code, {f"{WEB}/{name}.py": text for name, text in modules.items()})


def takes_rate_from(module):
    return with_core("from acme.core.rates import RATE\n", rates=module)


def takes_rate_by_star(module, **others):
    return with_core("from acme.core.rates import RATE\n", rates="from .all import *\n", all=module, **others)


def locked(**requirements):
    entries = "".join(
        f'\n[[package]]\nname = "{name}"\nversion = "1.0"\nsource = {{ registry = "index" }}\n'
        + "dependencies = [\n{}]\n".format("".join(f'    {{ name = "{other}" }},\n' for other in required))
        for name, required in requirements.items()
    )
    own = '\n[[package]]\nname = "acme-web"\nversion = "1.0"\nsource = { editable = "." }\n'
    return {"web/uv.lock": f"version = 1\n{own}{entries}"}


EXTRA = '[project.optional-dependencies]\nfast = ["fastjson"]\nmail = ["acme-mail"]'
ALIAS_MODULE = "import sys, types\nsys.modules[{}] = types.ModuleType('made')\n"
FINDER = """\
import sys, importlib.machinery
class Finder:
    def find_spec(self, name, path, target=None):
        if name.startswith(__name__ + "."):
            return importlib.machinery.ModuleSpec(name, None, is_package=True)
sys.meta_path.append(Finder())
"""

# By the rule that reports them.
MISTAKES = {
    "missing-module": {
        "deleted": Scenario("from .old import RATE\n"),
        "deleted in the sibling": Scenario("import acme.core.old\n"),
        "after a semicolon": Scenario("first = 1; import acme.core.old\n"),
        "after a form feed": Scenario("\fimport acme.core.old\n"),
        "after a backslash": Scenario("import\\\n    acme.core.old\n"),
        "split by a backslash": Scenario("import acme.core.\\\n    old\n"),
        "under with": Scenario("import warnings\nwith warnings.catch_warnings():\n    import acme.core.old\n"),
        "in a class": Scenario("class Holder:\n    size = 1\n    import acme.core.old\n"),
        "in a class after a function": Scenario(
            "class First: ...\ndef later():\n    import os\nclass Holder:\n    def size(self): ...\n"
            "    import acme.core.old\n"
        ),
        "between quotes in comments": Scenario('# a """ opens it\nimport acme.core.old\n# and a """ ends it\n'),
        "between quotes in strings": Scenario('first = \'a """ b\'\nimport acme.core.old\nlast = \'a """ b\'\n'),
        "in a finally": Scenario("try:\n    pass\nfinally:\n    import acme.core.old\n"),
        "in the else of a try": Scenario(
            "try:\n    import acme.core\nexcept ImportError:\n    pass\nelse:\n    import acme.core.old\n"
        ),
        "in the fallback too": Scenario(
            "try:\n    import acme.core.old\nexcept ImportError:\n    import acme.core.older\n"
        ),
        "under a handler of another error": Scenario("try:\n    import acme.core.old\nexcept KeyError:\n    pass\n"),
        "under a handler that only raises": Scenario(
            "try:\n    import acme.core.old\nexcept ImportError as error:\n    raise ImportError('old') from error\n"
        ),
        "under suppress of another error": Scenario(
            "import contextlib\nwith contextlib.suppress(KeyError):\n    import acme.core.old\n"
        ),
        "on every supported Python": Scenario("import sys\nif sys.version_info >= (3, 6):\n    import acme.core.old\n"),
        "when not type checking": Scenario(
            "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    pass\nelse:\n    import acme.core.old\n"
        ),
        "after a string that holds quotes": Scenario('QUOTES = \'"""\'\nimport acme.core.old\nMORE = \'"""\'\n'),
        "beside an unrelated alias": Scenario(ALIAS_MODULE.format("'legacy'") + "import acme.core.old\n"),
        "a neighbour without its package": with_own("from tariffs import RATE\n", tariffs="RATE = 1\n"),
        "by its path in the checkout": with_own("from src.acme.web.tariffs import RATE\n", tariffs="RATE = 1\n"),
        "between comments that hold quotes": Scenario('# from """\nimport acme.core.old\n# to """\n'),
        "in the else of a try with a flag": Scenario(
            "try:\n    import acme.core\n    OK = 1\nexcept ImportError:\n    pass\nelse:\n    import acme.core.old\n"
        ),
        "by the name that the sibling's package had": Scenario("import acme_core\n", requires=("client",)),
        "on some of the supported Pythons": Scenario(
            "import sys\nif sys.version_info < (3, 15):\n    import acme.core.old\nelse:\n    import acme.core\n"
        ),
        "too many dots": Scenario("from ....core import RATE\n"),
    },
    "missing-name": {
        "renamed": takes_rate_from("TARIFF = 1\n"),
        "only annotated": takes_rate_from("RATE: int\n"),
        "deleted": takes_rate_from("RATE = 1\ndel RATE\n"),
        "only in a string": takes_rate_from('"""\nRATE = 1\n"""\n'),
        "beside a translator": takes_rate_from("def make(domain): return str\n_ = make(__name__)\nTARIFF = _('1')\n"),
        "on a continued line": with_core("from acme.core.rates import LOW, \\\n    RATE\n", rates="LOW = 1\n"),
        "only in a class": takes_rate_from("class Rates:\n    RATE = 1\n"),
        "only in a function": takes_rate_from("def load():\n    RATE = 1\n"),
        "only for type checkers": takes_rate_from("import typing\nif typing.TYPE_CHECKING:\n    RATE = 1\n"),
        "only for a script": takes_rate_from("if __name__ == '__main__':\n    RATE = 1\n"),
        "imported under another name": takes_rate_from("from os import sep as SEPARATOR\n"),
        "where globals are only read": takes_rate_from("NAMES = list(globals())\n"),
        "left out of __all__": with_core(
            "from acme.core.rates import RATE\n", rates="from .all import *\n", all="__all__ = ['A']\nA = RATE = 1\n"
        ),
        "left out of a longer __all__": takes_rate_by_star("__all__ = ['A']\n__all__ += ['B']\nA = B = RATE = 1\n"),
        "private, behind a star": with_core(
            "from acme.core.rates import _RATE\n", rates="from .all import *\n", all="_RATE = 1\n"
        ),
        "only in a comprehension": takes_rate_from("RATES = [RATE for RATE in range(3)]\n"),
        "deleted among others": takes_rate_from("RATE = LOW = 1\ndel (RATE, LOW)\n"),
        "only read by a function": takes_rate_from("def load():\n    global RATE\n    return RATE\n"),
        "only by a guarded import that fails": takes_rate_from(
            "try:\n    from .old import RATE\nexcept ImportError:\n    pass\n"
        ),
        "added to __all__ and not defined": with_core(
            "from acme.core.rates import *\n", rates="# See __all__.\n__all__ = 'A',\n__all__ += ('RATE',)\nA = 1\n"
        ),
        "listed in __all__ and not defined": with_core("from acme.core.rates import *\n", rates="__all__ = ['RATE']\n"),
    },
    "import-cycle": {
        "two modules": with_own(
            "from . import first\n",
            first="from .second import SECOND\nFIRST = 1\n",
            second="from .first import FIRST\nSECOND = 1\n",
        ),
        "three modules": with_own(
            "from . import first\n",
            first="import acme.web.second\nFIRST = 1\n",
            second="from . import third\n",
            third="from .first import FIRST\n",
        ),
    },
    "undeclared-sibling": {
        "plain": Scenario("import acme.mail\n"),
        "from the namespace": Scenario("from acme import mail\n"),
        "only in an extra": Scenario("import acme.mail\n", settings=EXTRA),
        "under a handler that is too narrow": Scenario(
            "try:\n    from acme import mail\nexcept ModuleNotFoundError:\n    pass\n"
        ),
        "only for an old Python": Scenario("import acme.mail\n", requires=("acme-mail; python_version < '3.6'",)),
    },
    "undeclared-dependency": {
        "only in an extra": Scenario("import fastjson\n", settings=EXTRA),
        "with advice from a handler": Scenario(
            "try:\n    import fastjson\nexcept ImportError:\n    raise ImportError('install fastjson')\n",
            settings=EXTRA,
        ),
        "only a sibling requires it": Scenario("import fastjson\n"),
        "absent by the lock file": Scenario("import fastjson\n", locked(plain=()), ("plain",)),
    },
}

WORKS = {
    "a guard": Scenario("try:\n    import acme.core.old\nexcept ImportError:\n    pass\n"),
    "a guard among others": Scenario("try:\n    import acme.mail\nexcept (KeyError, ModuleNotFoundError):\n    pass\n"),
    "a bare guard": Scenario("try:\n    import acme.mail\nexcept:\n    pass\n"),
    "a fallback": Scenario(
        "try:\n    from acme.core.old import RATE\nexcept ImportError:\n    from acme.core import RATE\n"
    ),
    "a fallback that is not needed": Scenario("try:\n    import acme.core\nexcept ImportError:\n    import acme.old\n"),
    "an else that does not run": Scenario(
        "try:\n    import acme.mail\nexcept ImportError:\n    pass\nelse:\n    import acme.mail.old\n"
    ),
    "suppress": Scenario("from contextlib import suppress\nwith suppress(ImportError):\n    import acme.mail\n"),
    "for type checkers": Scenario("import typing\nif typing.TYPE_CHECKING:\n    import acme.core.old\n"),
    "for an old Python": Scenario("import sys\nif sys.version_info[:2] < (3, 6):\n    import acme.core.old\n"),
    "for a script": Scenario("if __name__ == '__main__':\n    import acme.core.old\n"),
    "in a function": Scenario("def later():\n    import acme.mail\n"),
    "in a string": Scenario("EXAMPLE = '''\nimport acme.core.old\n'''\n"),
    "in a continued string": Scenario('EXAMPLE = "\\\nimport acme.core.old"\n'),
    "a name by unpacking": takes_rate_from("LOW, (RATE, HIGH) = 0, (1, 2)\n"),
    "a name by a chain": takes_rate_from("TARIFF = RATE = 1\n"),
    "a name by a loop": takes_rate_from("for RATE in [1]:\n    pass\n"),
    "a name by with": takes_rate_from("import contextlib\nwith contextlib.nullcontext(1) as RATE:\n    pass\n"),
    "a name by a walrus": takes_rate_from("if (RATE := 1):\n    pass\n"),
    "a name by a match": takes_rate_from("match [1]:\n    case [RATE]:\n        pass\n"),
    "a name in each branch": takes_rate_from("import os\nif os.sep == '/':\n    RATE = 1\nelse:\n    RATE = 2\n"),
    "a name in a handler": takes_rate_from("try:\n    from .old import RATE\nexcept ImportError:\n    RATE = 1\n"),
    "a name by global": takes_rate_from("def load():\n    global RATE\n    RATE = 1\nload()\n"),
    "a name bound again": takes_rate_from("RATE = 1\ndel RATE\nRATE = 2\n"),
    "a name by a star": takes_rate_from("from acme.core import *\n"),
    "a name that a function lists": takes_rate_by_star(
        "__all__ = []\ndef add(names):\n    names.append('RATE')\nadd(__all__)\nRATE = 1\n"
    ),
    "a name before the one that a guarded import lacks": takes_rate_from(
        "try:\n    from acme.core import RATE, TARIFF\nexcept ImportError:\n    pass\n"
    ),
    "a name that is deleted after the cycle": with_own(
        "from . import LOW\n", __init__="LOW = 1\nfrom . import page\ndel LOW\n"
    ),
    "a name of every module": Scenario("from acme.core import __file__, __doc__, __cached__\n"),
    "a submodule as a name": with_core("from acme.core import rates\n", rates=""),
    "a submodule in __all__": with_core("from acme.core import *\n", __init__="__all__ = ['rates']\n", rates=""),
    "a cycle of modules": with_own(
        "from . import first\n", first="from . import second\n", second="from . import first\n"
    ),
    "a cycle after the definitions": with_own(
        "from . import first\n",
        first="FIRST = 1\nfrom .second import SECOND\n",
        second="SECOND = 1\nfrom .first import FIRST\n",
    ),
    "a sibling through an extra of a sibling": Scenario(
        "import acme.mail\n", requires=("acme-web[mail]",), settings=EXTRA
    ),
    "a sibling for every supported Python": Scenario(
        "import acme.mail\n", requires=("acme-mail; python_version > '3.6'",)
    ),
    "a sibling for each Python by itself": Scenario(
        "import acme.mail\n",
        requires=("acme-mail>=1; python_version >= '3.12'", "acme-mail; python_version < '3.12'"),
    ),
    "a sibling for the Pythons that import it": Scenario(
        "import sys\nif sys.version_info >= (3, 12):\n    import acme.mail\n",
        requires=("acme-mail; python_version >= '3.12'",),
    ),
    "what a sibling for those Pythons brings": Scenario(
        "import sys\nif sys.version_info >= (3, 12):\n    import fastjson\n",
        requires=("acme-mail; python_version >= '3.12'",),
    ),
    "an optional module": with_own("", fast="import fastjson\n", plain="def main(): ...\n")._replace(settings=EXTRA),
    "an outside package that another brings": Scenario("import fastjson\n", requires=("client",)),
    "the same, by the lock file": Scenario("import fastjson\n", locked(client=["fastjson"], fastjson=()), ("client",)),
    "a module that wraps its namesake": with_own("from . import fastjson\n", fastjson="import fastjson\n")._replace(
        requires=("fastjson",)
    ),
}

# These work too, in a way that only running them shows.
WORKS_AT_RUN_TIME = {
    "a name by __getattr__": takes_rate_from(
        "def __getattr__(name):\n    if name != 'RATE':\n        raise AttributeError\n"
    ),
    "a name by globals": takes_rate_from("globals().update({'rate'.upper(): 1})\n"),
    "a name by setattr": takes_rate_from("import sys\nsetattr(sys.modules[__name__], 'rate'.upper(), 1)\n"),
    "a name by an imported sys.modules": takes_rate_from(
        "from sys import modules\nown = modules[__name__]\nown.RATE = 1\n"
    ),
    "a name by a function that another calls": takes_rate_from(
        "def load():\n    global RATE\n    RATE = 1\ndef start():\n    load()\nstart()\n"
    ),
    "a name that a decorator exports": takes_rate_by_star(
        "from .helper import export\n__all__ = []\n@export\ndef RATE(): ...\n",
        helper="import sys\ndef export(it):\n    sys.modules[it.__module__].__all__.append(it.__name__)\n",
    ),
    "a name by a decorator": with_core(
        "from acme.core.rates import RATE\n",
        rates="from .helper import shout\n@shout\ndef rate(): ...\n",
        helper="import sys\ndef shout(it):\n    setattr(sys.modules[it.__module__], it.__name__.upper(), it)\n",
    ),
    "a name through the caller's frame": with_core(
        "from acme.core.rates import RATE\n",
        rates="from .helper import fill\nfill()\n",
        helper="import sys\ndef fill():\n    sys._getframe(1).f_globals['RATE'] = 1\n",
    ),
    "a name by exec": takes_rate_from("exec('RATE = 1')\n"),
    "a name by a helper": with_core(
        "from acme.core.rates import RATE\n",
        rates="from .helper import fill\nfill(__name__)\n",
        helper="import sys\ndef fill(name):\n    sys.modules[name].RATE = 1\n",
    ),
    "a name by a helper whose result is thrown away": with_core(
        "from acme.core.rates import RATE\n",
        rates="from .helper import fill\n_ = fill(__name__)\n",
        helper="import sys\ndef fill(name):\n    sys.modules[name].RATE = 1\n",
    ),
    "a name through an import of itself": takes_rate_from("import acme.core.rates as own\nown.RATE = 1\n"),
    "a name through an alias": with_core(
        "from acme.core import rates as table\ntable.RATE = 1\nfrom acme.core.rates import RATE\n", rates=""
    ),
    "a name from another module": with_core(
        "from acme.core import rates\nrates.RATE = 1\nfrom acme.core.rates import RATE\n", rates=""
    ),
    "an alias in sys.modules": Scenario(ALIAS_MODULE.format("'acme.web.old'") + "import acme.web.old\n"),
    "an alias by the sibling": with_core("import acme.core.old\n", __init__=ALIAS_MODULE.format("__name__ + '.old'")),
    "a single file with modules inside": with_core(
        "import acme.core.compat.moves\n", compat=ALIAS_MODULE.format("__name__ + '.moves'")
    ),
    "a name from a module that has finished": with_core(
        "from acme.core.rates import RATE\n",
        __init__="from . import loader\n",
        loader="from . import rates\nrates.RATE = 1\n",
        rates="",
    ),
    "a name by a helper that finds its caller": with_core(
        "from acme.core.rates import RATE\n",
        rates="from . import helper as _helper\n_helper.fill()\n",
        helper="import inspect\ndef fill():\n    setattr(inspect.getmodule(inspect.stack()[1][0]), 'RATE', 1)\n",
    ),
    "a name from a table": with_core(
        "from acme.core.rates import RATE\n",
        __init__="from . import rates, loader\n",
        loader="import sys\nfor module, name in [('acme.core.rates', 'RATE')]:\n"
        "    setattr(sys.modules[module], name, 1)\n",
        rates="",
    ),
    "a module that puts another in its place": with_core(
        "from acme.core.rates import RATE\n",
        rates="import sys, acme.core\nsys.modules['acme.core.rates'] = acme.core\n",
    ),
    "a finder in a module of the package": with_core(
        "import acme.core.old\n", __init__="from . import finder\n", finder=FINDER.replace("__name__", "'acme.core'")
    ),
    "a vendored portion of the namespace": Scenario(
        "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/vendor')\nimport acme.billing\n",
        {f"{WEB}/vendor/acme/billing.py": ""},
    ),
    "a finder": with_core("import acme.core.old\n", __init__=FINDER),
    "a longer __path__": Scenario(
        "import acme.core.old\n",
        {f"{CORE}/__init__.py": "__path__.append(__path__[0] + '/more')\n", f"{CORE}/more/old.py": ""},
    ),
    "a longer __path__ by a helper": Scenario(
        "import acme.core.old\n",
        {
            f"{CORE}/__init__.py": "from .paths import widen\nwiden(__path__)\n",
            f"{CORE}/paths.py": "def widen(path):\n    path.append(path[0] + '/more')\n",
            f"{CORE}/more/old.py": "",
        },
    ),
    "a context manager that may catch the error": with_own(
        "from .helper import optional\nwith optional():\n    import acme.core.old\n",
        helper="import contextlib\ndef optional():\n    return contextlib.suppress(ImportError)\n",
    ),
    "a handler of a class of its own": Scenario(
        "Absent = ImportError\ntry:\n    import acme.core.old\nexcept Absent:\n    pass\n"
    ),
    "a neighbour on sys.path": with_own(
        "import os, sys\nsys.path.append(os.path.dirname(__file__))\nfrom tariffs import RATE\n", tariffs="RATE = 1\n"
    ),
}
