"""Seeded repositories whose projects require one another in all the ways that uv and Poetry allow."""

import zipfile
from pathlib import Path

import tomlkit

NAMES = list("abcde")
# Never true here, but a lock for all platforms has to provide for it.
ELSEWHERE = "sys_platform == 'elsewhere'"
OUTSIDE = "outside"  # a package from the index that requires a sibling
# Each as Poetry's table has it, and as a published wheel does.
_POETRY_CONDITIONS = [
    *[({}, "")] * 8,
    ({"markers": ELSEWHERE}, f"; {ELSEWHERE}"),
    ({"platform": "elsewhere"}, f"; {ELSEWHERE}"),
    ({"platform": "!=elsewhere"}, "; sys_platform != 'elsewhere'"),
    ({"python": "<3.10"}, "; python_version < '3.10'"),
    ({"python": "^3.10"}, "; python_version >= '3.10'"),
]


class Library:
    """One project of `libs/`. It requires only those after it, so there is no cycle."""

    def __init__(self, name, chance):
        self.name = name
        later = NAMES[NAMES.index(name) + 1 :]
        self.dependencies = requirements(later, chance)
        self.more = requirements([other for other in later if other not in names_of(self.dependencies)], chance)


def requirements(names, chance, share=0.3):
    extras, markers = ["", "", "[more]"], ["", "", "", "", f"; {ELSEWHERE}", "; python_version >= '3'"]
    return [name + chance.choice(extras) + chance.choice(markers) for name in names if chance.random() < share]


def names_of(texts):
    return [text.partition(";")[0].partition("[")[0] for text in texts]


def publish(index, libraries, outside_requires):
    """Put a wheel of every library, and of the outside package, into a folder that stands for the index."""
    for library in libraries:
        more = [f"{text}{' and' if ';' in text else ';'} extra == 'more'" for text in library.more]
        _wheel(index, library.name, library.dependencies + more)
    _wheel(index, OUTSIDE, [outside_requires])
    return index


def _wheel(index, name, requires):
    Path(index).mkdir(exist_ok=True)
    lines = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1.0", "Provides-Extra: more"]
    with zipfile.ZipFile(Path(index, f"{name}-1.0-py3-none-any.whl"), "w") as wheel:
        wheel.writestr(f"{name}-1.0.dist-info/METADATA", "\n".join(lines + [f"Requires-Dist: {r}" for r in requires]))
        wheel.writestr(f"{name}-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{name}-1.0.dist-info/RECORD", "")


def uv_repository(chance):
    """The files, and the libraries. The root is a project, a workspace, or both."""
    libraries = [Library(name, chance) for name in NAMES]
    members = chance.sample(NAMES, chance.choice([0, 0, 2, 3]))
    editable = chance.sample(NAMES, 3)  # uv refuses a folder that is editable in one source and not in another
    is_project = not members or chance.random() < 0.7
    wanted = {
        "dependencies": requirements([*NAMES, OUTSIDE], chance) if is_project else [],
        "more": requirements(NAMES, chance, 0.2) if is_project else [],
        "dev": requirements(NAMES, chance, 0.2),
        "docs": requirements(NAMES, chance),
    }
    # With extras in the groups of a root that is no project, uv's choice of a source depends on its order of work.
    plain = {group: [text.replace("[more]", "") for text in texts] for group, texts in _groups(wanted).items()}
    root = _uv_project("root", wanted) if is_project else {"dependency-groups": plain}
    settings = {"sources": _uv_sources(NAMES, members, members, "libs/", editable, chance)}
    settings |= _uv_modifiers(settings["sources"], members, chance)
    if members:
        settings["workspace"] = {"members": [f"libs/{name}" for name in members]}
    if chance.random() < 0.2:
        settings["default-groups"] = ["docs"]
    files = {"pyproject.toml": tomlkit.dumps(root | {"tool": {"uv": settings}})}
    for library in libraries:
        others = [name for name in NAMES if name != library.name]
        wanted = {"dependencies": library.dependencies, "more": library.more}
        wanted |= {"dev": requirements(others, chance, 0.15), "docs": requirements(others, chance, 0.15)}
        is_member = library.name in members
        is_virtual = is_member and chance.random() < 0.15
        sources = _uv_sources(others, members if is_member else [], [], "../", editable, chance, left_out=members)
        project = _uv_project(library.name, wanted)
        project["build-system"] = {"requires": ["uv_build"], "build-backend": "uv_build"}
        project["tool"] = {"uv": {"sources": sources} | ({"package": False} if is_virtual else {})}
        files[f"libs/{library.name}/pyproject.toml"] = tomlkit.dumps(project)
        files[f"libs/{library.name}/src/{library.name}/__init__.py"] = ""
    return files, libraries, members


def _groups(wanted):
    return {"dev": wanted["dev"], "docs": wanted["docs"]}


def _uv_project(name, wanted):
    project = {"name": name, "version": "1.0", "requires-python": ">=3.10", "dependencies": wanted["dependencies"]}
    return {
        "project": project | {"optional-dependencies": {"more": wanted["more"]}},
        "dependency-groups": _groups(wanted),
    }


def _uv_sources(names, members, required, above, editable, chance, left_out=()):
    sources = {}
    for name in names:
        if name in members and (name in required or chance.random() < 0.3):
            sources[name] = {"workspace": True} | ({"editable": False} if chance.random() < 0.1 else {})
        elif name not in members and name not in left_out and chance.random() < 0.5:
            sources[name] = {"path": above + name} | ({"editable": True} if name in editable else {})
    return sources


def _uv_modifiers(sources, members, chance):
    name, other = chance.sample(NAMES, 2)
    overridden = chance.choice([other for other in NAMES if other not in members])  # uv drops the groups of a member
    return chance.choice(
        [
            {},
            {},
            {"exclude-dependencies": [name]},
            {"exclude-dependencies": [{"package": {"name": name}, "dependencies": [other]}]},
            {"override-dependencies": [overridden + chance.choice(["", "[more]", f"; {ELSEWHERE}"])]},
            {"override-dependencies": [{"package": {"name": name}, "dependencies": [other] * (other not in sources)}]},
            {"constraint-dependencies": [name]},
        ]
    )


def poetry_repository(chance):
    """The files, and the libraries. The project at the root is not built."""
    libraries = [Library(name, chance) for name in NAMES]
    # Poetry's solver gives odd results for one package under several conditions, so each name keeps to one.
    conditions = {name: chance.choice(_POETRY_CONDITIONS) for name in NAMES}
    for library in libraries:
        for texts in (library.dependencies, library.more):
            texts[:] = [text.partition(";")[0] + conditions[names_of([text])[0]][1] for text in texts]

    def table(texts, above):
        return {
            name: _poetry_entry(text, above, chance) | conditions[name][0]
            for name, text in zip(names_of(texts), texts, strict=True)
        }

    main = table(requirements(NAMES, chance, 0.4), "libs/")
    optional = [name for name in main if chance.random() < 0.2]
    for name in optional:
        main[name]["optional"] = True
    groups = {
        name: {"optional": name == "docs", "dependencies": table(requirements(NAMES, chance), "libs/")}
        for name in chance.sample(["dev", "docs", "lint"], 2)
    }
    root = {"package-mode": False, "dependencies": {"python": "^3.10", **main}, "group": groups}
    files = {"pyproject.toml": tomlkit.dumps({"tool": {"poetry": root | {"extras": {"more": optional[:1]}}}})}
    for library in libraries:
        more = {name: entry | {"optional": True} for name, entry in table(library.more, "../").items()}
        dependencies = {"python": "^3.10", **table(library.dependencies, "../"), **more}
        poetry = {"name": library.name, "version": "1.0", "dependencies": dependencies, "extras": {"more": list(more)}}
        system = {"requires": ["poetry-core"], "build-backend": "poetry.core.masonry.api"}
        files[f"libs/{library.name}/pyproject.toml"] = tomlkit.dumps(
            {"build-system": system, "tool": {"poetry": poetry}}
        )
        files[f"libs/{library.name}/{library.name}/__init__.py"] = ""
    return files, libraries


def _poetry_entry(text, above, chance):
    path = {"path": above + names_of([text])[0]}
    entry = chance.choice([{"version": "*"}, path, path | {"develop": True}])
    return entry | ({"extras": ["more"]} if "[more]" in text else {})
