"""Random layouts and settings, in each of the three files, against real wheels and real editable wheels."""

import json
import random

from tests.support.real import SCALE
from tests.support.setuptools_oracle import predicted, really_built
from tests.support.trees import write

DECLARE = "__import__('pkg_resources').declare_namespace(__name__)\n"
PACKAGES = ["ns", "ns.a", "ns.b", "ns.a.deep", "ns.a.deep.er", "ns.a.my-data", "ns.a.v1.0", "ns.sub.k"]
OTHERS = ["tests", "tests.unit", "other", "other.x", "docs", "_private", "ns-stubs", "ns-stubs.a"]
PATTERNS = ["ns", "ns*", "ns.*", "ns.a", "ns.a*", "ns.a.*", "*.deep", "*.deep*", "tests", "tests*", "n?.[ab]", "*"]
GLOBS = ["*.py", "*/*.py", "**/*.py", "**", "deep/*", "my-data/*.py", "../*.py", "*/__init__.py", "deep/m.py", "*.txt"]
MANIFEST = [
    *(
        "graft {root}ns",
        "graft {root}ns/a/",
        "graft .",
        "recursive-include . *.py",
        "graft ./{root}ns",
        "recursive-exclude . m.py",
        "prune ./{root}ns/a",
        "prune {root}ns/a/deep",
        "prune */my-data",
        "prune **/deep",
    ),
    *("global-include *.py", "global-exclude m.py", "global-include deep/*.py", "include {root}ns/*/*.py"),
    *("include {root}ns/**/m.py", "exclude {root}ns/**/m.py", "include ./{root}ns/a/deep/m.py  # why", "nonsense"),
    *(
        "recursive-include {root}ns *.txt \\\n  *.py",
        "recursive-exclude {root}ns/a __init__.py",
        "recursive-include * *",
    ),
]


def some(rng, values, most=3):
    return rng.sample(values, rng.randint(1, min(most, len(values))))


def random_sources(rng, root):
    files = {}
    for name in some(rng, PACKAGES, 6) + (some(rng, OTHERS, 2) if rng.random() < 0.4 else []):
        parts = name.replace("v1.0", "v1,0").split(".")
        folders = [root + "/".join(parts[:end]).replace(",", ".") for end in range(1, len(parts) + 1)]
        files[f"{folders[-1]}/{rng.choice(['m.py', 'm.py', 'm.py', 'odd-name.py', '.hidden.py', 'x.txt'])}"] = ""
        files |= {f"{folder}/__init__.py": DECLARE for folder in folders if rng.random() < 0.4}
    return files | {root + name: "" for name in ("solo.py", "conftest.py", "second.py") if rng.random() < 0.25}


def random_options(rng, root, files):
    folders = {path[len(root) :].rpartition("/")[0] for path in files}
    present = sorted({"ns"} | {package.replace("/", ".") for package in folders if package and "." not in package})
    options, style = {}, rng.choice(["auto", "list", "list", "find", "find", "find", "mapped"])
    if (root and rng.random() < 0.8) or rng.random() < 0.15:
        options["package_dir"] = {"": rng.choice([root[:-1] or ".", root or "", f"./{root}"])}
    if style == "mapped":
        target = rng.choice(["ns", "ns.a", "top.inner", "ns.a.deep"])
        options.setdefault("package_dir", {})[target] = root + rng.choice(present).replace(".", "/")
        if rng.random() < 0.6:
            options["packages"] = [target, *(some(rng, present) if rng.random() < 0.5 else [])]
    elif style == "list":
        options["packages"] = some(rng, present, 4)
    elif style == "find":
        options["find"] = {"namespaces": rng.random() < 0.6, "where": [root[:-1] or "."]}
        options["find"] |= {key: some(rng, PATTERNS) for key in ("include", "exclude") if rng.random() < 0.45}
    if rng.random() < 0.2:
        options["py_modules"] = some(rng, ["solo", "missing", "ns.m", *(f"{name}.m" for name in present)], 2)
    for key, chance in (("package_data", 0.3), ("exclude_package_data", 0.2)):
        if rng.random() < chance:
            options[key] = {rng.choice(["", *present]): some(rng, GLOBS, 2)}
    if rng.random() < 0.5:
        options["include_package_data"] = rng.random() < 0.8
    if rng.random() < 0.15:
        options["namespace_packages"] = rng.choice([["ns"], ["ns", "ns.a"], ["ns.a"]])
    return options


def as_setup_py(options):
    arguments = [f"{key}={value!r}" for key, value in options.items() if key != "find"]
    if "find" in options:
        find = dict(options["find"])
        function = "find_namespace_packages" if find.pop("namespaces") else "find_packages"
        arguments.append(f"packages={function}({find.pop('where')[0]!r}, **{find!r})")
    return f"from setuptools import *\nsetup({', '.join(arguments)})\n"


def as_setup_cfg(options, rng):
    def listed(values):
        return rng.choice([", ".join(values), "".join(f"\n  {value}" for value in values)])

    sections = {"metadata": {}, "options": {}}
    for key, value in options.items():
        if key == "find":
            sections["options"]["packages"] = "find_namespace:" if value["namespaces"] else "find:"
            sections["options.packages.find"] = {k: listed(v) for k, v in value.items() if k != "namespaces"}
        elif key.endswith("package_data") and isinstance(value, dict):
            sections[f"options.{key}"] = {name or "*": listed(globs) for name, globs in value.items()}
        else:
            value = [f"{k} = {v}" for k, v in value.items()] if isinstance(value, dict) else value
            section = "metadata" if key in ("name", "version") else "options"
            sections[section][key] = listed(value) if isinstance(value, list) else value
    return "".join(f"[{name}]\n" + "".join(f"{k} = {v}\n" for k, v in keys.items()) for name, keys in sections.items())


def as_pyproject(options, rng, root):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f'"{key}" = {toml(item)}' for key, item in value.items()) + "}"
        return json.dumps(value)

    lines = ["[project]", 'name = "My.Dist-x"', 'version = "1.0"', "[tool.setuptools]"]
    for key, value in options.items():
        if key == "find":
            key, value = "packages", {"find": value | {"where": value["where"] + [f"{root}ns"] * (rng.random() < 0.2)}}
        elif key.endswith("package_data") and isinstance(value, dict):
            value = {name or "*": globs for name, globs in value.items()}
        lines.append(f"{key.replace('_', '-')} = {toml(value)}")
    return "\n".join(lines)


def random_project(seed):
    rng = random.Random(seed)
    root = rng.choice(["", "", "src/", "src/", "lib/py/"])
    files = random_sources(rng, root)
    places = {name: {} for name in some(rng, ["setup.py", "setup.cfg", "pyproject.toml"], rng.choice([1, 1, 3]))}
    for options in [random_options(rng, root, files) for _ in range(1 if len(places) == 1 else rng.randint(1, 2))]:
        for key, value in options.items():
            name = rng.choice(sorted(places))
            if key in ("find", "packages") and {"find", "packages"} & set(places[name]):
                continue
            if (key, name) != ("namespace_packages", "pyproject.toml"):
                places[name][key] = value
    if "pyproject.toml" in places:
        files["pyproject.toml"] = as_pyproject(places["pyproject.toml"], rng, root)
    else:
        places[rng.choice(sorted(places))] |= {"version": "1.0"} | ({"name": "My.Dist-x"} if rng.random() < 0.9 else {})
    if "setup.py" in places:
        files["setup.py"] = as_setup_py(places["setup.py"])
    if "setup.cfg" in places:
        files["setup.cfg"] = as_setup_cfg(places["setup.cfg"], rng)
    if rng.random() < 0.6:
        files["MANIFEST.in"] = "\n".join(some(rng, MANIFEST, 4)).format(root=root)
    return files


def rare(manifest="", **options):
    given = {"name": "x", "version": "1", "packages": ["ns"], "include_package_data": True} | options
    return {"ns/__init__.py": "", "ns/d/m.py": "", "MANIFEST.in": manifest, "setup.py": as_setup_py(given)}


# What only the long mode draws.
RARE = [
    rare(package_dir={"": ""}),
    rare(packages=None, namespace_packages=["ns"]),
    rare("graft ns", package_dir={"": "."}),
    rare("recursive-include . *.py"),
    rare("recursive-include . *.py", package_dir={"": "./"}),
    rare("graft ns", packages=["ns", "again"], package_dir={"again": "ns"}),
]


def test_random_projects_are_predicted_as_setuptools_builds_them(tmp_path):
    projects = [*RARE, *map(random_project, range(25 * SCALE))]
    outcomes = really_built(write(tmp_path / str(seed), files) for seed, files in enumerate(projects))
    print(f"setuptools: {len(outcomes) - outcomes.count('refused')} of {len(outcomes)} projects build")
    assert outcomes.count("refused") < len(outcomes) / 2
    for files, outcome in zip(projects, outcomes, strict=True):
        assert predicted(files) == outcome, files
