from cloudkit.mail import PORT


def test_port():
    assert PORT > 0
