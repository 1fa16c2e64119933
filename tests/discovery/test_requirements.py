import random

from packaging.requirements import InvalidRequirement, Requirement

from nslint.discovery.requirements import complaint_about
from tests.support.real import SCALE

PIECES = (
    ["a", "a-b", "A.b_c", "a-", "é", ""],
    ["", "", "[x]", " [x, y]", "[x,]", "[", "[x y]"],
    ["", " ", "(", " ("],
    ["", ">=", "==", "~=", "<", "!=", "=", "^", "@ "],
    ["", "1", "1.2", "1.*", "1.0rc1", "1.0.dev", "2dev0", "1.post1", "1.", "x", "1+local"],
    ["", "", ",<2", ", != 1.*", ",", " <2", ",>1.*"],
    ["", "", ")"],
    ["", "", "; python_version < '3.9'", ' ;os_name=="nt" and sys_platform != "x"', "; nonsense == '1'", ";", "\n"],
)


def is_valid(text):
    try:
        return bool(Requirement(text.strip()))
    except InvalidRequirement:
        return False


def test_shortcut_agrees_with_packaging():
    chance = random.Random(0)
    texts = {"".join(map(chance.choice, PIECES)) for _ in range(20_000 * SCALE)}
    assert [text for text in texts if (complaint_about(text) is None) != is_valid(text)] == []
    assert sum(map(is_valid, texts)) > 200
