"""Servers that the whole test session shares. A test that stops one starts it again."""

import pytest

from tests.support.servers import S3, Kafka, Postgres


@pytest.fixture(scope="session")
def kafka():
    with Kafka() as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def s3():
    with S3() as server:
        yield server
