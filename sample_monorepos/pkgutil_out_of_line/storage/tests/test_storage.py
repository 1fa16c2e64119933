from cloudkit.storage import PORT


def test_port():
    assert PORT > 0
