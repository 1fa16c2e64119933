import gzip
import tarfile
import zipfile

import pytest

from nslint.installed.archives import read_archives
from nslint.model.distribution import EntryPoint
from nslint.model.installs import NamespaceLine, PathLine
from nslint.model.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_MEMBERS, MAX_FILE_BYTES
from nslint.model.settings import Settings
from tests.audit.support import findings, summary, wheel_files, write_tar, write_wheel, write_zip
from tests.support.real import build, python_files
from tests.support.trees import nslint, project, write

PLUGIN = {"llama_index/embeddings/__init__.py": "", "llama_index/embeddings/mine/__init__.py": ""}


def test_a_wheel_is_read_as_an_installer_reads_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    headers = (
        "Requires-Dist: b>=1;\n python_version > '3'\nRequires-Dist: c; extra == 'c'\n"
        "Requires-Dist: d; os_name == 'nt' and extra == 'My_D'\nProvides-Extra: empty\nClassifier: Private :: No\n"
        "import-name: ns.a ; private\nImport-Namespace: ns\n"
    )
    files = {
        "a-1.0.data/purelib/ns/a.py": "",
        "a-1.0.data/scripts/run.py": "",
        "a.pth": "vendor\n",
        "vendor/v.py": "",
        "a-1.0.dist-info/entry_points.txt": "[console_scripts]\r\nrun = ns.a:main [c]\r\n",
    }
    wheel = write_wheel(tmp_path, "a", files, headers)
    [found] = read_archives([wheel], Settings()).distributions
    assert found.files["ns/a.py"] == f"{wheel.name}/a-1.0.data/purelib/ns/a.py"
    assert found.files.keys() == {"ns/a.py", "a.pth", "vendor/v.py"}
    assert found.installs["wheel"].pth_files == (("a.pth", (PathLine(f"{wheel.name}/vendor"),)),)
    entry = EntryPoint(
        "console_scripts", "run", "ns.a", f"{wheel.name}/a-1.0.dist-info/entry_points.txt", "main", ("c",)
    )
    metadata = found.metadata
    assert (metadata.name, metadata.version, metadata.requires) == ("a", "1.0", ("b>=1; python_version > '3'",))
    assert (metadata.entry_points, metadata.import_names, metadata.import_namespaces) == ((entry,), ("ns.a",), ("ns",))
    assert metadata.extras == {"c": ("c",), "my-d": ("d ; os_name == 'nt'",), "empty": ()}
    assert metadata.is_private


def test_namespace_lines_of_a_real_wheel(tmp_path):
    setup = (
        'from setuptools import setup\nsetup(name="a", packages=["n", "n.s", "n.s.a"], namespace_packages=["n", "n.s"])'
    )
    stub = '__import__("pkg_resources").declare_namespace(__name__)\n'
    write(tmp_path, {"setup.py": setup, "n/__init__.py": stub, "n/s/__init__.py": stub, "n/s/a/__init__.py": ""})
    wheel = build(tmp_path, tmp_path / "dist")
    [found] = read_archives([wheel], Settings()).distributions
    assert {path for path in found.files if path.endswith(".py")} == python_files(wheel)
    assert found.installs["wheel"].pth_files[0].lines == (NamespaceLine("n", None), NamespaceLine("n.s", None))


def test_two_wheels_that_ship_one_module(tmp_path):
    wheels = [write_wheel(tmp_path, name, {"ns/util.py": f"{name} = 1\n"}).name for name in ("ns_a", "ns_b")]
    assert {found["rule"] for found in findings(tmp_path, *wheels)} == {"file-collision"}


@pytest.mark.parametrize("kind", ["folder", "wheel", "sdist", "zip"])
def test_a_lone_plugin_in_a_known_namespace(tmp_path, kind):
    files = project("mine-1.0", PLUGIN, name="mine")
    target = {
        "folder": lambda: write(tmp_path, files) / "mine-1.0",
        "wheel": lambda: write_wheel(tmp_path, "mine", PLUGIN),
        "sdist": lambda: write_tar(tmp_path / "mine-1.0.tar.gz", files),
        "zip": lambda: write_zip(tmp_path / "mine-1.0.zip", files),
    }[kind]()
    (tmp_path / "elsewhere").mkdir()
    [found] = findings(tmp_path / "elsewhere", target)
    assert found["rule"] == "stray-init"
    assert found["path"].endswith("llama_index/embeddings/__init__.py")
    assert not found["fixable"] or kind == "folder"


def test_a_wheel_and_the_sdist_that_it_came_from_do_not_clash(tmp_path):
    write(tmp_path, project("a", {"ns/a.py": "A = 1\n"}))
    assert summary(tmp_path, *(build(tmp_path / "a", tmp_path / "dist", mode) for mode in ("wheel", "sdist"))) == []


def test_an_empty_wheel_is_no_metapackage_where_its_sdist_has_code(tmp_path):
    wheel = write_wheel(tmp_path, "tax", {}, "Requires-Dist: six\n")
    sources = project("tax-1.0", {"tax/__init__.py": ""}, name="tax")
    sdist = write_tar(tmp_path / "tax-1.0.tar.gz", sources | {"tax-1.0/PKG-INFO": "Name: tax\nVersion: 1.0\n"})
    assert nslint(tmp_path, "check", wheel).returncode == 0
    done = nslint(tmp_path, "check", wheel, sdist)
    assert (done.returncode, "is empty, though its sdist has tax" in done.stdout) == (1, True)


def test_the_repository_beside_a_released_wheel(tmp_path):
    root = write(tmp_path / "repository", project("plugin", {"host/plugin.py": ""}, requires=["host"]))
    host = write_wheel(tmp_path, "host", {"host/__init__.py": "def run(): ...\n", "host/core.py": ""})
    earlier = write_wheel(tmp_path, "plugin", {"host/plugin.py": "OLD = 1\n"})
    assert summary(root, "--with", earlier) == []
    [found] = findings(root, "--with", host)
    assert found["path"] == f"{host.as_posix()}/host/__init__.py"
    assert [claim["module"] for claim in found["hidden"]] == ["host.plugin"]


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-40])


def tar_that_claims(path, kind, size):
    entry = tarfile.TarInfo("a-1.0/big")
    entry.type, entry.size = kind, size
    path.write_bytes(gzip.compress(entry.tobuf(tarfile.GNU_FORMAT) + bytes(2 * MAX_FILE_BYTES)))


def zip_of(path, count, size=0):
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(count):
            archive.writestr(str(number), "")
        archive.filelist[0].file_size = size


RECORD = "a-1.0.dist-info/RECORD"
WHEEL = wheel_files("a", {"a.py": ""})
BROKEN = [
    ("a.whl", lambda path: None, "no such file"),
    ("a.whl", lambda path: path.write_text("text"), "cannot be read"),
    ("a.whl", lambda path: cut_short(write_zip(path, WHEEL)), "cannot be read"),
    ("a.whl", lambda path: write_zip(path, {"a.py": ""}), ".dist-info"),
    ("a.whl", lambda path: write_zip(path, WHEEL | {RECORD: 'a.py,,\n"b'}), f"{RECORD}:2: the file is not a valid"),
    ("a.whl", lambda path: write_zip(path, WHEEL | {"../a.py": ""}), "outside the archive"),
    ("a.whl", lambda path: zip_of(path, 1, MAX_ARCHIVE_BYTES + 1), "GiB, which is the limit"),
    ("a.whl", lambda path: zip_of(path, MAX_ARCHIVE_MEMBERS + 1), "members, which is the limit"),
    ("a.tar.gz", lambda path: path.write_text("text"), "cannot be read"),
    ("a.tar.gz", lambda path: cut_short(write_tar(path, project("a", {"a.py": ""}))), "cannot be read"),
    ("a.tar.gz", lambda path: write_tar(path, {"a-1.0/a.py": ""}), "not an sdist"),
    ("a.tar.gz", lambda path: tar_that_claims(path, tarfile.REGTYPE, MAX_ARCHIVE_BYTES + 1), "GiB, which is the limit"),
    ("a.tar.gz", lambda path: tar_that_claims(path, tarfile.XHDTYPE, MAX_FILE_BYTES + 1), "MiB, which is the limit"),
]


@pytest.mark.parametrize(("name", "make", "cause"), BROKEN)
def test_a_broken_archive_is_refused_by_name(tmp_path, name, make, cause):
    make(tmp_path / name)
    done = nslint(tmp_path, "check", name)
    assert done.returncode == 2
    assert name in done.stderr
    assert cause in done.stderr
