import pytest

from tests.support.feeding import Consumer, Site


@pytest.fixture
def consumer(tmp_path):
    return Consumer(tmp_path / "scratch")


@pytest.fixture
def site():
    with Site() as server:
        yield server
