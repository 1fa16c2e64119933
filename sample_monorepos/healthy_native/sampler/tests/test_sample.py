from telemetry.sampler import sample


def test_nothing():
    assert sample([]) == []
