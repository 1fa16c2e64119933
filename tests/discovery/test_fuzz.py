"""Damage each kind of file at random. The run ends in a report or a message; other projects keep their findings."""

import gzip
import json
import random
import re

import pytest

from nslint.cli import main
from tests.audit.support import write_tar, write_zip
from tests.discovery.hostile import STRAY
from tests.discovery.samples import FILES, SAMPLES, SDIST, WHEEL
from tests.support.real import SCALE
from tests.support.trees import write

ROUNDS = 25 * SCALE
PIECES = [
    *(bytes([byte]) for byte in b"\0\xff\r\n\t \\/\"'[](){}=,;:#*.-@!%$~"),
    *(b"..", b"../../..", b"**", b"[z-a]", b"//[", b"%00", b"\\u0000", b"\\ud800", b"\\n", b"\xef\xbb\xbf", b"C:/"),
    *(b"null", b"true", b"[]", b"{}", b'""', b"1e999", b"9" * 5000, b"x" * 300, "é²\u2028".encode(), b"~=", b" in "),
]


def damaged(data, chance):
    pieces = re.findall(rb"\w+|\W", data)
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        start = chance.randrange(len(pieces) + 1)
        other = re.findall(rb"\w+|\W", data)[chance.randrange(len(data) // 4 + 1) :][: chance.randint(1, 3)]
        pieces[start : start + chance.choice([0, 1, 1, 3])] = chance.choice([[], [chance.choice(PIECES)], other])
    return b"".join(pieces)


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Run the command with one file replaced. Returns its findings, or None if it refused."""
    monkeypatch.chdir(write(tmp_path, FILES))

    def run(path, data, *arguments):
        write(tmp_path, {path: data})
        status = main(["check", "--no-git", "--format", "json", *arguments])
        output, complaint = capsys.readouterr()
        assert complaint.startswith("nslint: error: ") if status == 2 else not complaint, data
        assert all(line.isprintable() for line in complaint.split("\n")), data
        return None if status == 2 else json.loads(output)["findings"]

    return run


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.path.rpartition("site-packages/")[2])
def test_text_files(check, sample):
    sound = FILES[sample.path].encode()
    assert check(sample.path, sound, *sample.arguments) is not None
    chance = random.Random(sample.path)
    for _ in range(ROUNDS):
        data = damaged(sound, chance)
        findings = check(sample.path, data, *sample.arguments)
        assert findings is not None or sample.may_stop, data
        assert sample.arguments or STRAY in [finding["path"] for finding in findings], data


@pytest.mark.parametrize("name", ["one-1.0-py3-none-any.whl", "one-1.0.tar.gz"])
def test_archives(check, tmp_path, name):
    is_wheel = name.endswith(".whl")
    sound = (write_zip(tmp_path / name, WHEEL) if is_wheel else write_tar(tmp_path / name, SDIST)).read_bytes()
    assert check(name, sound, name) == []
    chance, refused = random.Random(name), 0
    for number in range(4 * ROUNDS):
        inside = not is_wheel and number % 2
        data = bytearray(gzip.decompress(sound).rstrip(b"\0") if inside else sound)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.choice([0, 0xFF, chance.randrange(256)])
        refused += check(name, gzip.compress(data + bytes(2048)) if inside else bytes(data), name) is None
    assert refused > ROUNDS
