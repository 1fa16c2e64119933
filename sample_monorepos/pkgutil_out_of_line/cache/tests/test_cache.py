from cloudkit.cache import PORT


def test_port():
    assert PORT > 0
