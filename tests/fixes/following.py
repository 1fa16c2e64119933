"""Carry out a finding's `fix:` line by hand, as a reader would who does what it says and no more."""

import re
from pathlib import Path

import tomli
import tomlkit

from tests.support.trees import write

_STEPS = []
_BETWEEN_STEPS = re.compile(r",? (?:and|then) |, ")
_QUOTED = r'"[^"]+"(?:(?:, | and )"[^"]+")*'


def follow(finding, root):
    """Of several ways that the line offers, the first. AssertionError for words that spell out no edit."""
    reader, words = Reader(finding, Path(root)), finding["fix"]
    while words and not words.startswith(
        (", or ", "; or ", "; otherwise ", "; a stub ", ", if that is meant", ", unless ", ", so ")
    ):
        matches = [(match, action) for pattern, action in _STEPS if (match := pattern.match(words))]
        assert matches, f"cannot follow {words!r} in {finding['fix']!r}"
        match, action = max(matches, key=lambda pair: pair[0].end())
        action(reader, *match.groups())
        words = words[match.end() :]
        if not words.startswith((", or ", ", if ", ", unless ", ", so ")) and (
            separator := _BETWEEN_STEPS.match(words)
        ):
            words = words[separator.end() :]


class Reader:
    def __init__(self, finding, root):
        self.finding, self.root = finding, root
        self.file, self.project = root / finding["path"], root / finding["distribution"]

    def named(self, words):
        return self.file if words in ("this file", "the file", "it") else self.root / words

    def left_out(self):
        """The source file that the finding is about, from its project."""
        text = " ".join(self.finding["notes"])
        path = re.search(r"(?:Left out: |leaves out )([\w/.-]+\w)|([\w/.-]+) exists", text)
        return (path[1] or path[2]).removeprefix(self.finding["distribution"] + "/")

    def settings_file(self):
        files = (self.project / name for name in ("setup.cfg", "setup.py", "pyproject.toml"))
        return next(filter(Path.exists, files))


def step(pattern):
    return lambda action: _STEPS.append((re.compile(pattern), action))


def replace(file, pattern, replacement):
    text, count = re.subn(pattern, replacement, file.read_text())
    assert count, f"{file} has no {pattern}"
    file.write_text(text)


def change_table(file, dotted, change):
    table = document = tomli.loads(file.read_text())
    for key in dotted.split("."):
        table = table.setdefault(key, {})
    change(table)
    file.write_text(tomlkit.dumps(document))


def append_to(file, dotted, item):
    table, _, key = dotted.rpartition(".")
    change_table(file, table, lambda values: values.update({key: [*values.get(key, ()), item]}))


# Files


@step(r"delete (the file|this file|[\w/]+\.py)(?:, which (?:is empty|holds no code|only sets up the namespace))?")
def _(reader, file):
    reader.named(file).unlink()


@step(r"add (the file|this file|[\w/]+\.py), (?:empty|with `(.*?)`)")
def _(reader, file, text):
    reader.named(file).write_text(text or "")


@step(r"add `(__path__ = .*?)` to (this file|\S+\.py)")
def _(reader, call, file):
    reader.named(file).write_text(f"{reader.named(file).read_text()}\n{call}\n")


@step(r"replace declare_namespace in (this file|\S+) with `(.*?)`")
def _(reader, file, call):
    replace(reader.named(file), r".*declare_namespace.*", call)


@step(r"move it to (\S+)")
def _(reader, place):
    reader.file.rename(reader.root / place)


@step(r"move __init__.py and the code beside it into (\S+), and ship that package")
def _(reader, place):
    for file in list(reader.project.glob("*.py")):
        write(reader.root / place, {file.name: file.read_text()})
        file.unlink()
    change_table(reader.project / "pyproject.toml", "tool", lambda tools: tools.pop("setuptools", None))


@step(r"add (\w+) to `py_modules`")
def _(reader, module):
    replace(reader.settings_file(), r"setup\(name", f"setup(py_modules=[{module!r}], name")


@step(r"end MANIFEST.in with the line `(.*?)`")
def _(reader, line):
    with open(reader.project / "MANIFEST.in", "a") as file:
        file.write(f"\n{line}\n")


# Imports


@step(r"write `(.*?)`")
def _(reader, statement):
    lines = reader.file.read_text().splitlines()
    lines[reader.finding["line"] - 1] = statement
    reader.file.write_text("\n".join(lines))


@step(r"put ([\w.]+) for ([\w.]+) in the code")
def _(reader, new, old):
    replace(reader.file, rf"(?<![\w.]){re.escape(old)}\b", new)


@step(r"import (\w+), if that is meant, and change the uses of (\w+) to match")
def _(reader, new, old):
    replace(reader.file, rf"\b{old}\b", new)


@step(r"take (\w+) out of `__all__` in (\S+py)")
def _(reader, name, file):
    replace(reader.root / file, f"'{name}', ", "")


@step(r"import (\w+) from ([\w.]*\w)")
def _(reader, name, module):
    replace(reader.file, rf"from \S+ import {name}", f"from {module} import {name}")


@step(r"name ([\w.]*\w)(?::(\w+))?")
def _(reader, module, attribute):
    written = reader.finding["level"].removesuffix(f".{attribute}")
    replace(reader.file, re.escape(written) + ":", module + ":")


@step(r"if the project is only there for its dependencies")
def _(reader):
    """Every case with this line is such a project."""


# Requirements


@step(r'add "(.*?)" to (project\.(?:dependencies|dynamic)) in (\S+toml)')
def _(reader, name, setting, file):
    append_to(reader.root / file, setting, name)


@step(r"take `optional = true` off (\S+) in (\S+toml), and \1 out of \[tool.poetry.extras\]")
def _(reader, name, file):
    replace(reader.root / file, ", optional = true", "")
    replace(reader.root / file, rf'\["{name}"\]', "[]")


@step(r"write `(([\w-]+)[<>=~].*?)` in (\S+toml)")
def _(reader, requirement, name, file):
    replace(reader.root / file, f'"{name}[<>=~].*?"', f'"{requirement}"')


@step(r'add "(.*?)" to the install_requires of (\S+\.py)')
def _(reader, name, file):
    replace(reader.root / file, r"setup\(", f"setup(install_requires=[{name!r}], ")


# Settings in TOML


@step(
    r"(?:set |add )?(`[^`]*`(?:(?:, | and )`[^`]*`)*) under \[(tool[\w.-]+)\]"
    r"(?: in (\S+toml))?(, and remove .* there)?"
)
def _(reader, settings, table, file, removals):
    def change(values):
        for key in re.findall("`(.*?)`", removals or ""):
            del values[key]
        values.update(tomli.loads("\n".join(re.findall("`(.*?)`", settings))))

    change_table(reader.root / file if file else reader.project / "pyproject.toml", table, change)


@step(r"add its folder to (tool[\w.-]+\w)")
def _(reader, setting):
    append_to(reader.project / "pyproject.toml", setting, reader.left_out().rpartition("/")[0])


@step(rf"add ({_QUOTED}|`[^`]*`(?:(?:, | and )`[^`]*`)*) to (tool[\w.-]+\w)")
def _(reader, entries, setting):
    for entry in re.findall(r'{.*?}|".*?"', entries):
        append_to(reader.project / "pyproject.toml", setting, tomli.loads(f"entry = {entry}")["entry"])


@step(r"list the missing package in (tool[\w.-]+)\.module-name")
def _(reader, table):
    name = reader.left_out().removeprefix("src/").rpartition("/")[0].replace("/", ".")

    def change(values):
        values["module-name"] = [*filter(None, [values.get("module-name")]), name]

    change_table(reader.project / "pyproject.toml", table, change)


@step(r"remove (tool[\w.-]+)\.([\w-]+)")
def _(reader, table, key):
    change_table(reader.project / "pyproject.toml", table, lambda values: values.pop(key))


@step(r"narrow `(excludes|wheel-exclude)`(?: or `source-exclude`)? in (tool[\w.-]*\w)")
def _(reader, key, table):
    change_table(reader.project / "pyproject.toml", table, lambda values: values.pop(key))


@step(r"remove `package = false` from (\S+toml)")
def _(reader, file):
    replace(reader.root / file, "package = false", "")


@step(r'list "(.*?)" for "(.*?)" in (?:\[tool.setuptools.package-data\]|the `package_data`) of (\S+\.\w+)')
def _(reader, pattern, package, file):
    if file.endswith(".toml"):
        change_table(reader.root / file, "tool.setuptools.package-data", lambda data: data.update({package: [pattern]}))
    else:
        replace(reader.root / file, r"setup\(name", f"setup(package_data={ {package: [pattern]} }, name")


@step(r"list ([\w.]+) under import-namespaces, and what lies below it here")
def _(reader, name):
    below = [f"{name}.{folder.name}" for folder in (reader.project / "src" / name).iterdir()]
    change_table(
        reader.file, "project", lambda values: values.update({"import-namespaces": [name], "import-names": below})
    )


# setuptools' choice of packages

_PATTERNS = rf"(?:,? with the include patterns? ({_QUOTED}))?(?:,? (?:with|and) the exclude patterns? ({_QUOTED}))?"


@step(
    r"(?:use|set|replace \S+ with) "
    r"(?:find_namespace_packages\(\)|`(?:packages = )?find_namespace:`|`namespaces = true`)"
    rf"(?: in (?:this file|[\w/]+\.\w+))?{_PATTERNS}"
)
def _(reader, include, exclude):
    file = reader.settings_file()
    replace(file, r"find_packages|find:|namespaces = false", lambda old: _NAMESPACE_FORMS[old[0]])
    for key, quoted in (("include", include), ("exclude", exclude)):
        if quoted:
            _give_patterns(file, key, re.findall('"(.*?)"', quoted))


_NAMESPACE_FORMS = {
    "find_packages": "find_namespace_packages",
    "find:": "find_namespace:",
    "namespaces = false": "namespaces = true",
}


def _give_patterns(file, key, patterns):
    if file.name == "setup.py":
        replace(
            file, r"(find_\w*packages\([^()]*?)\)", lambda call: f"{call[1]}, {key}={patterns})".replace("(, ", "(")
        )
    elif file.name == "setup.cfg":
        section = "" if "[options.packages.find]" in file.read_text() else "[options.packages.find]\n"
        file.write_text(f"{file.read_text()}{section}{key} = {', '.join(patterns)}\n")
    else:
        change_table(file, "tool.setuptools.packages.find", lambda values: values.update({key: patterns}))


@step(rf"leave it out of the project's packages \(where they are searched for, exclude ({_QUOTED})\)")
def _(reader, quoted):
    _give_patterns(reader.settings_file(), "exclude", re.findall('"(.*?)"', quoted))


@step(r"pass `(.*?)` to setup\(\)")
def _(reader, arguments):
    name = re.search(r"name=('.*?')", reader.settings_file().read_text())[1]
    reader.settings_file().write_text(f"from setuptools import *\nsetup(name={name}, version='1', {arguments})\n")


@step(r"set (`.*?`) under \[options\], and (`.*?`) under \[options.packages.find\]")
def _(reader, options, search):
    metadata = reader.settings_file().read_text().partition("[options]")[0]
    options, search = ("\n".join(re.findall("`(.*?)`", settings)) for settings in (options, search))
    reader.settings_file().write_text(f"{metadata}[options]\n{options}\n[options.packages.find]\n{search}\n")


@step(rf"add ({_QUOTED}) to `packages`")
def _(reader, names):
    replace(reader.settings_file(), r"packages ?= ?\[", rf"\g<0>{names.replace(' and ', ', ')}, ")


@step(r"end the pattern with `\*`")
def _(reader):
    replace(reader.settings_file(), r"(include ?= ?\[['\"][\w.]+)", r"\1*")


@step(r"(?:drop|remove) namespace_packages(?: from (?:this file|\S+\.py))?(?: and the __init__.py of ([\w.]*\w))?")
def _(reader, namespace):
    replace(reader.settings_file(), r"namespace_packages=\[.*?\], ", "")
    if namespace:
        (reader.project / namespace.replace(".", "/") / "__init__.py").unlink()
