"""Real `foxing serve` processes on a topic prefix, database and bucket prefix of their own."""

import contextlib
import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from prometheus_client.parser import text_string_to_metric_families

from foxing.runtime.settings import Settings
from tests.support.scripted import PLUGINS
from tests.support.servers import free_port, http_get, wait_until

SCRIPTED = ("recognize", "--engine=scripted")


class Service:
    def __init__(self, arguments, environment, log_path):
        self._arguments, self._environment, self.log_path = arguments, environment, log_path
        self.grpc_port, self.metrics_port = free_port(), free_port()
        self.start()

    def start(self):
        ports = [f"--grpc-port={self.grpc_port}", f"--metrics-port={self.metrics_port}"]
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "foxing", "serve", *map(str, self._arguments), *ports],
                env=self._environment,
                cwd=self.log_path.parent,
                stdout=log,
                stderr=log,
            )

    @property
    def running(self):
        return self.process.poll() is None

    @property
    def ready(self):
        assert self.running, self.log_path.read_text()
        return self.get("/readyz") is not None

    def get(self, path):
        """The body, or None unless the answer is 200."""
        return http_get(f"http://127.0.0.1:{self.metrics_port}{path}")

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics"))
        samples = [
            sample for family in families for sample in family.samples if sample.name == name
        ]
        return sum(each.value for each in samples if labels.items() <= each.labels.items())

    def log(self):
        return [json.loads(line) for line in self.log_path.read_text().splitlines()]

    def resident_megabytes(self):
        """With its worker."""
        return sum(self._megabytes("VmRSS"))

    def peak_megabytes(self):
        """So far, of the service or its worker."""
        return max(self._megabytes("VmHWM"))

    def _megabytes(self, field):
        pids = [self.process.pid]
        for children in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            with contextlib.suppress(OSError):
                pids += children.read_text().split()
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in pids)
        return [int(status.partition(f"{field}:")[2].split()[0]) / 1024 for status in statuses]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)


class Cluster:
    def __init__(self, folder, kafka, postgres, s3, **settings):
        self.folder = folder
        self._values = {
            "kafka": kafka.bootstrap,
            "topic_prefix": f"test{uuid.uuid4().hex[:8]}",
            "partitions": 2,
            "database": postgres.create_database(),
            "blobs": s3.create_prefix(),
            "s3_endpoint": s3.endpoint,
            "session_seconds": 6,
        } | settings
        self.settings = Settings.parse(self._values)
        os.environ.update(s3.keys)
        self.services = []

    def variables(self, **overrides):
        values = self._values | overrides
        variables = {f"FOXING_{name.upper()}": str(value) for name, value in values.items()}
        return variables | {"PYTHONPATH": str(PLUGINS)}

    def start(self, *arguments, **overrides):
        log_path = self.folder / f"{arguments[0]}-{len(self.services)}.log"
        self.services.append(Service(arguments, os.environ | self.variables(**overrides), log_path))
        return self.services[-1]

    def wait_until_ready(self):
        for service in self.services:
            wait_until(lambda each=service: each.ready, 180, "a service's readiness")

    def has_settled(self, queue, workers):
        """A worker counts as a member before the others have heard of it and shared their work."""
        group = f"{self.settings.topic_prefix}.{queue}"
        with contextlib.closing(KafkaAdminClient(bootstrap_servers=self.settings.kafka)) as admin:
            described = admin.describe_groups([group])[group]
        return (described["group_state"], len(described["members"])) == ("Stable", workers)

    def messages(self, queue):
        with contextlib.closing(KafkaConsumer(bootstrap_servers=self.settings.kafka)) as consumer:
            topic = f"{self.settings.topic_prefix}.{queue}"
            partitions = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
            consumer.assign(partitions)
            consumer.seek_to_beginning()
            count, found = sum(consumer.end_offsets(partitions).values()), []
            while len(found) < count:
                found += [each for batch in consumer.poll(1000).values() for each in batch]
            return found

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for service in self.services:
            service.kill()
