import dataclasses
import subprocess
import sys
from pathlib import Path

import pytest

import nslint
from tests.support.trees import project, write

BROKEN = project("tax", {"acme/__init__.py": "", "acme/tax.py": ""}) | project("billing", {"acme/billing.py": ""})


def test_check_returns_frozen_data_and_prints_nothing(tmp_path, capfd):
    stages = []
    report = nslint.check(write(tmp_path, BROKEN), progress=stages.append)
    [finding] = report.errors
    [claim] = finding.hidden
    assert (finding.rule, finding.path, report.checked) == ("stray-init", "tax/src/acme/__init__.py", 2)
    assert (claim.module, claim.install) == ("acme.billing", (("editable", "billing"), ("editable", "tax")))
    assert stages[:2] == ["read", "search"]
    assert capfd.readouterr() == ("", "")
    assert hash(report) == hash(nslint.check(str(tmp_path)))
    with pytest.raises(dataclasses.FrozenInstanceError):
        finding.rule = "other"


def test_arguments_stand_for_flags(tmp_path):
    write(tmp_path, BROKEN | project("other", {"other.py": ""}))
    assert nslint.check(tmp_path, ignore=["stray-init"]).findings == ()
    assert nslint.check(tmp_path, select="undetermined").findings == ()
    assert nslint.check(tmp_path, only=["other"]).findings == ()
    assert len(nslint.check(tmp_path, only=["billing"]).findings) == 1


def test_a_witness_can_be_explained(tmp_path):
    claim = nslint.check(write(tmp_path, BROKEN)).errors[0].hidden[0]
    [lost] = nslint.explain(claim.module, path=tmp_path, install=claim.install).modules
    [alone] = nslint.explain(claim.module, path=tmp_path, install=[("wheel", "billing")]).modules
    assert (lost.origin, alone.origin) == (None, "billing/src/acme/billing.py")
    assert {(look.place, look.outcome) for look in lost.steps[0].looks} == {
        ("tax/src/acme", "wins"),
        ("billing/src/acme", "hidden"),
    }


def test_listing(tmp_path):
    billing, _ = nslint.list_distributions(write(tmp_path, BROKEN))
    assert (billing.name, billing.path, billing.backend, billing.set_aside) == ("billing", "billing", "hatchling", None)
    assert billing.files == {"acme/billing.py": "billing/src/acme/billing.py"}
    with pytest.raises(TypeError):
        billing.files["x.py"] = ""


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda root: nslint.check(root / "missing"), "no such folder"),
        (lambda root: nslint.check(root / "tax/src"), "no distribution found"),
        (lambda root: nslint.check(root, select=["stray-int"]), "did you mean 'stray-init'"),
        (lambda root: nslint.explain("acme", path=root, install=[("editable", "taxes")]), "did you mean 'tax'"),
        (lambda root: nslint.explain("acme", path=root, install=[("wheels", "tax")]), "did you mean 'wheel'"),
        (lambda root: nslint.explain("acme/tax.py", path=root), "not an import name"),
    ],
)
def test_bad_input_raises(tmp_path, call, complaint):
    with pytest.raises(nslint.NslintError, match=complaint):
        call(write(tmp_path, BROKEN))


def test_every_public_name_and_attribute_is_documented():
    page = (Path(__file__).parents[1] / "docs/api.md").read_text(encoding="utf-8")
    for name in nslint.__all__:
        value = getattr(nslint, name)
        fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        assert name in page
        assert [field for field in fields if not field.startswith("_") and f"`{field}`" not in page] == []


@pytest.mark.parametrize("package", ["nslint", "nslint_rules", "nslint.model.paths"])
def test_either_package_can_be_imported_first(package):
    assert subprocess.run([sys.executable, "-c", f"import {package}"]).returncode == 0
