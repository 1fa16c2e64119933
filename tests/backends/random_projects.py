"""Random layouts, and random settings that mostly fit them."""

import posixpath

from tests.backends.oracle import repository, settings

PROJECT_NAMES = ["acme", "acme", "one", "Acme.One", "acme-one", "acme-stubs"]
TOP_FOLDERS = ["acme", "acme", "acme", "one", "acme_one", "Acme", "tests", "acme-stubs"]
FOLDERS = ["one", "one", "sub", "tests", "build", "One", ".hidden", "a.b"]
FILES = (
    ["__init__.py"] * 4
    + ["core.py"] * 3
    + ["one.py", "test_a.py", "__init__.pyi", "py.typed", "x.so", "old.pyc", ".x.py"]
)


class Layout:
    def __init__(self, rng):
        self.rng = rng
        self.name = rng.choice(PROJECT_NAMES)
        self.roots = rng.choice([[""], ["src"], ["src"], ["lib"], ["", "src"], ["src", "lib/py"]])
        files = set()
        for _ in range(rng.randint(1, 4)):
            top = (
                self.name.lower().replace(".", "_").replace("-one", "_one")
                if rng.random() < 0.5
                else rng.choice(TOP_FOLDERS)
            )
            folder = posixpath.join(rng.choice(self.roots), top)
            if rng.random() < 0.15:
                files.add(f"{folder}.py")
                continue
            for _ in range(rng.randint(1, 3)):
                files.update(f"{folder}/{name}" for name in rng.sample(FILES, rng.randint(0, 4)))
                folder += f"/{rng.choice(FOLDERS)}"
        self.files = sorted(files or {"acme.py"})
        self.folders = sorted({path[:end] for path in self.files for end, letter in enumerate(path) if letter == "/"})

    def links(self):
        if len(self.folders) < 2 or self.rng.random() > 0.12:
            return {}
        home, target = self.folder(), self.path()
        if f"{home}/".startswith(f"{target}/"):
            return {}
        return {f"{home}/linked{posixpath.splitext(target)[1] if target in self.files else ''}": target}

    def folder(self):
        return self.rng.choice(self.folders or ["src"])

    def path(self):
        return self.folder() if self.rng.random() < 0.75 else self.rng.choice(self.files)

    def spelled(self, path):
        return self.rng.choice(["{}"] * 8 + ["./{}", "{}/" if path in self.folders else "{}"]).format(path)

    def split(self, path):
        """A path as its source root and the rest."""
        root = max((root for root in ["", *self.roots] if not root or path.startswith(f"{root}/")), key=len)
        return root, path[len(root) :].lstrip("/")

    def pattern(self, path=None):
        path = path or self.path()
        name = posixpath.basename(path)
        forms = [path] * 4 + [
            f"{path}/*",
            f"{path}/**/*",
            f"{path}/**/*.py",
            f"{path}/*.py",
            f"{path[:-1]}*",
            f"{path[:-1]}?",
        ]
        return self.rng.choice([*forms, f"**/{name}", f"*/{name}", "**/*.py", "**/test_*", "**/[ct]*.py", "*.py"])

    def ignore_pattern(self, negates=True):
        path = self.path()
        name = posixpath.basename(path)
        forms = [self.pattern(), self.pattern(), name, f"{name}/", f"/{path}", f"/{path}/", f"{path}/**", f"/{path}/**"]
        pattern = self.rng.choice([*forms, "*.so", "*.py[i]", "[a-c]ore.py", "tests", "build/", "lib*/", r"c\ore.py"])
        return f"!{pattern}" if negates and self.rng.random() < 0.2 else pattern

    def some(self, make, most=2):
        return [make() for _ in range(self.rng.randint(1, most))]

    def options(self, choices):
        """From key -> its chance, and what makes its value."""
        return {key: make() for key, (chance, make) in choices.items() if self.rng.random() < chance}

    def project(self, backend, tool, texts=None):
        return repository(settings(backend, tool, self.name), self.files, texts)


def hatchling(layout):
    rng, some = layout.rng, layout.some

    def sources():
        if rng.random() < 0.6:
            return some(lambda: layout.spelled(rng.choice([*filter(None, layout.roots), layout.folder()])))
        return {rng.choice(["", *layout.roots, layout.folder()]): rng.choice(["", ".", "acme", "acme/new"])}

    options = layout.options(
        {
            "packages": (0.4, lambda: some(lambda: layout.spelled(layout.folder()))),
            "only-include": (0.2, lambda: some(lambda: layout.spelled(layout.path()))),
            "include": (0.3, lambda: some(layout.ignore_pattern, 3)),
            "exclude": (0.4, lambda: some(layout.ignore_pattern, 3)),
            "artifacts": (0.15, lambda: some(layout.ignore_pattern)),
            "sources": (0.35, sources),
            "force-include": (
                0.2,
                lambda: {
                    rng.choice([layout.path(), "../shared", "../shared/x.py"]): rng.choice(
                        ["acme/extra", "new.py", layout.folder()]
                    )
                },
            ),
            "only-packages": (0.12, lambda: True),
            "skip-excluded-dirs": (0.15, lambda: True),
            "ignore-vcs": (0.1, lambda: True),
            "dev-mode-dirs": (0.12, lambda: some(lambda: rng.choice([".", "src", "../shared"]))),
            "dev-mode-exact": (0.2, lambda: True),
            "hooks": (0.1, lambda: {"version": {"path": f"{layout.folder()}/_version.py"}} if layout.folders else {}),
        }
    )
    build = {key: options.pop(key) for key in list(options) if rng.random() < 0.3}
    build["targets"] = {"wheel": options | layout.options({"bypass-selection": (0.05, lambda: True)})}
    places = [".gitignore", "../../.gitignore", "src/.gitignore"]
    texts = {place: "\n".join(some(layout.ignore_pattern, 4)) for place in places if rng.random() < 0.25}
    layout.files += ["../shared/x.py", "../shared/deep/y.py"]
    files = layout.project("hatchling", {"hatch": {"build": build}}, texts)
    del layout.files[-2:]
    return files


def poetry(layout):
    rng, some = layout.rng, layout.some

    def formats():
        return rng.choice(["wheel", "wheel", "sdist", ["sdist", "wheel"]])

    def package():
        root, rest = layout.split(layout.path())
        entry = {"include": layout.pattern(rest) if rng.random() < 0.3 else rest}
        entry |= {"from": layout.spelled(root)} if root else {}
        return entry | layout.options({"to": (0.2, lambda: rng.choice(["acme", "a/b"])), "format": (0.2, formats)})

    def include():
        return {"path": layout.pattern(), "format": formats()} if rng.random() < 0.7 else layout.pattern()

    options = {
        "packages": (0.75, lambda: some(package)),
        "include": (0.35, lambda: some(include)),
        "exclude": (0.5, lambda: some(layout.pattern)),
    }
    return layout.project("poetry", {"poetry": layout.options(options)})


def dotted_name(layout):
    return layout.split(layout.path())[1].removesuffix(".py").replace("/", ".").strip(".")


def flit(layout):
    return layout.project("flit", {"flit": layout.options({"module": (0.7, lambda: {"name": dotted_name(layout)})})})


def pdm(layout):
    rng, some = layout.rng, layout.some
    options = {
        "includes": (0.6, lambda: some(lambda: rng.choice([layout.pattern(), layout.spelled(layout.path())]))),
        "excludes": (0.5, lambda: some(lambda: rng.choice([layout.pattern(), layout.spelled(layout.path())]))),
        "source-includes": (0.15, lambda: some(layout.pattern)),
        "package-dir": (0.4, lambda: layout.spelled(rng.choice(layout.roots) or ".")),
        "editable-backend": (0.4, lambda: rng.choice(["editables", "editables", "path"])),
    }
    return layout.project("pdm", {"pdm": {"build": layout.options(options)}})


def uv(layout):
    rng, some = layout.rng, layout.some
    options = {
        "module-root": (0.85, lambda: rng.choice(layout.roots)),
        "module-name": (0.7, lambda: rng.choice([dotted_name(layout), some(lambda: dotted_name(layout))])),
        "namespace": (0.6, lambda: True),
        "default-excludes": (0.1, lambda: False),
        "source-exclude": (0.3, lambda: some(lambda: layout.ignore_pattern(negates=False))),
        "wheel-exclude": (0.5, lambda: some(lambda: layout.ignore_pattern(negates=False))),
    }
    return layout.project("uv", {"uv": {"build-backend": layout.options(options)}})


def scikit(layout):
    rng, some = layout.rng, layout.some

    def packages():
        paths = some(layout.path)
        return rng.choice([paths, {layout.split(path)[1]: path for path in paths}])

    wheel = layout.options({"packages": (0.7, packages), "exclude": (0.4, lambda: some(layout.ignore_pattern))})
    sdist = {
        "include": (0.2, lambda: some(layout.ignore_pattern)),
        "exclude": (0.3, lambda: some(layout.ignore_pattern)),
        "inclusion-mode": (0.3, lambda: rng.choice(["classic", "manual", "explicit"])),
    }
    editable = layout.options({"mode": (0.2, lambda: "inplace")})
    places = [".gitignore", "../../.gitignore", f"{layout.folder()}/.gitignore"]
    texts = {place: "\n".join(some(layout.ignore_pattern, 3)) for place in places if rng.random() < 0.25}
    tool = {"wheel": wheel | {"cmake": False}, "sdist": layout.options(sdist), "editable": editable}
    return layout.project("scikit", {"scikit-build": tool}, texts)


GENERATORS = {generate.__name__: generate for generate in (hatchling, poetry, flit, pdm, uv, scikit)}
