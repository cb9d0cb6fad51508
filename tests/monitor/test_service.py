"""`foxing serve monitor` against a real broker, through TLS and SASL."""

import os
import secrets
import sys
import time

import pytest
from kafka import KafkaProducer
from prometheus_client.parser import text_string_to_metric_families

from foxing.v1.item_pb2 import CAUSE_BAD_INPUT, Outcome
from tests.support.servers import Server, free_port, http_get, wait_until


class Monitor(Server):
    def __init__(self, kafka, prefix):
        super().__init__()
        self.port = free_port()
        self.process_options["env"] = os.environ | {
            "FOXING_KAFKA": kafka.secure_bootstrap,
            "FOXING_KAFKA_SECURITY": "SASL_SSL",
            "FOXING_KAFKA_SASL_MECHANISM": "SCRAM-SHA-512",
            "FOXING_KAFKA_CA_FILE": str(kafka.ca_file),
            "FOXING_KAFKA_USER": kafka.user,
            "FOXING_KAFKA_PASSWORD": kafka.password,
            "FOXING_TOPIC_PREFIX": prefix,
            "FOXING_PARTITIONS": "3",
            "FOXING_SESSION_SECONDS": "3",
            "FOXING_METRICS_PORT": str(self.port),
        }

    def command(self):
        return [sys.executable, "-m", "foxing", "serve", "monitor"]

    def is_ready(self):
        return bool(http_get(f"http://127.0.0.1:{self.port}/readyz"))

    def total(self, name, **labels):
        text = http_get(f"http://127.0.0.1:{self.port}/metrics")
        return sum(
            sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def items(self):
        return self.total("foxing_window_items", window="1h")


@pytest.fixture
def prefix():
    return f"monitor-{secrets.token_hex(4)}"


@pytest.fixture
def finish(kafka, prefix):
    def send(numbers, junk=(), **fields):
        producer = KafkaProducer(bootstrap_servers=kafka.bootstrap)
        for message in junk:
            producer.send(f"{prefix}.finished", message, key=b"junk")
        for number in numbers:
            outcome = Outcome(id=str(number), collection="news", finished_at=time.time(), **fields)
            producer.send(f"{prefix}.finished", outcome.SerializeToString(), outcome.id.encode())
        producer.close()

    return send


def test_each_item_counts_once_through_repeats_junk_a_kill_and_a_stop(kafka, prefix, finish):
    with Monitor(kafka, prefix) as monitor:
        finish([*range(300), *range(100)], junk=[b"\xff\xff", b"", None])
        wait_until(lambda: monitor.items() == 300, what="the first items")
        assert monitor.total("foxing_drift") == 0

        finish(range(250, 1000))
        monitor.kill()
        finish(range(900, 1100))
        # Ready means caught up: no scrape may see half of the history.
        assert monitor.start().items() == 1100

        finish(range(2000, 2040), cause=CAUSE_BAD_INPUT)
        wait_until(lambda: monitor.items() == 1140, what="the bad batch")
        assert monitor.total("foxing_drift", collection="news", signal="failures") == 1

        monitor.stop()
        assert monitor.process.returncode == 0
        assert monitor.start().items() == 1140
        assert monitor.total("foxing_drift") == 1
        assert kafka.password not in monitor.log()
        assert list(monitor.folder.iterdir()) == [monitor.log_file]
