"""From the winning values to what the rest of nslint takes."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from nslint.config.layers import EffectiveValue, Layer, layered_values
from nslint.config.options import options_for
from nslint.config.source import Source, find_source
from nslint.files.tree import Tree
from nslint.model.paths import ROOT, join
from nslint.model.settings import Format, Ignore, NamedEnvironment, Namespace, Settings, StatedPackages


class Configuration(NamedTuple):
    settings: Settings
    strict: bool
    format: Format
    baseline: str | None  # as it was written: see `baseline_file`
    only: tuple[str, ...]
    ignores: tuple[Ignore, ...]
    values: Mapping[str, EffectiveValue]  # by key, each with its origin
    source: Source | None

    def baseline_file(self, root: Path) -> Path | None:
        """Return the baseline's path. In the file it starts at the root; in a flag or variable, where nslint runs."""
        if self.baseline is None:
            return None
        return root / self.baseline if self.values["baseline"].layer is Layer.FILE else Path(self.baseline)


def load_configuration(
    tree: Tree,
    rule_names: Collection[str],
    opt_in: Collection[str],
    flags: Mapping[str, Any],
    environ: Mapping[str, str],
    config_file: str | Path | None = None,
) -> Configuration:
    """`flags` holds those that were given, by configuration key: `{"target-python": "3.12", "select": [...]}`."""
    source = find_source(tree, config_file)
    values = layered_values(options_for(rule_names), source, flags, environ)
    chosen = {key: setting.value for key, setting in values.items()}
    return Configuration(
        settings=_settings(chosen, _rules(values, frozenset(rule_names).difference(opt_in))),
        strict=chosen["strict"],
        format=chosen["format"],
        baseline=chosen["baseline"],
        only=tuple(chosen["only"]),
        ignores=_ignores(chosen["ignore-findings"], source),
        values=values,
        source=source,
    )


def _rules(values: Mapping[str, EffectiveValue], usual: frozenset[str]) -> frozenset[str]:
    """Each layer has the last word over those below it: `--select X` runs X, whatever the file says."""
    rules = usual
    for key in sorted(("select", "extend-select", "ignore"), key=lambda key: values[key].layer):
        names = values[key].value
        if key == "ignore":
            rules = rules.difference(names)
        elif names is not None:
            rules = frozenset(names) if key == "select" else rules.union(names)
    return rules


def _settings(chosen: Mapping[str, Any], rules: frozenset[str]) -> Settings:
    version, top_level = chosen["target-python"], chosen["top-level-names"]
    return Settings(
        target_python=(3, int(version.partition(".")[2])) if version else Settings().target_python,
        is_python_given=bool(version),
        rules=rules,
        severities=chosen["severity"],
        include=tuple(chosen["include"]),
        exclude=tuple(chosen["exclude"]),
        roles=chosen["roles"],
        stated={
            folder: StatedPackages(tuple(table["packages"]), join(ROOT, table.get("root", ROOT).replace("\\", "/")))
            for folder, table in chosen["distributions"].items()
        },
        namespaces={
            name: Namespace(table["style"], table.get("stub-shipped"), table.get("template"), table.get("host"))
            for name, table in chosen["namespaces"].items()
        },
        top_level=None if top_level is None else tuple(top_level),
        release_tags=tuple(chosen["release-tags"]),
        application_names=tuple(chosen["application-names"]),
        environments={name: _environment(table) for name, table in chosen["environments"].items()},
    )


def _environment(table: Mapping[str, Any]) -> NamedEnvironment:
    return NamedEnvironment(
        extends=table.get("extends"),
        install=tuple((step["mode"], step["path"]) for step in table.get("install", ())),
        python_path=tuple(table.get("python-path", ())),
        working_directory=table.get("working-directory"),
        pytest=table.get("pytest"),
    )


def _ignores(entries: list[dict[str, str]], source: Source | None) -> tuple[Ignore, ...]:
    if source is None:
        return ()
    return tuple(
        Ignore(entry["rule"], entry["path"], source.table.path, source.line(("ignore-findings", index)))
        for index, entry in enumerate(entries)
    )
