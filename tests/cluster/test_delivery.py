import contextlib
import json
import threading

import msgspec
import pytest
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource, ConfigResourceType

import foxing
from foxing.runtime.cluster.publisher import Letter, Publisher
from foxing.v1.item_pb2 import Envelope, Item
from tests.support.cluster import SCRIPTED, Cluster
from tests.support.scripted import Cue, begun, records, text_of, write_page, write_pages
from tests.support.servers import wait_until


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, kafka, postgres, s3):
    """Ingest and results, shared. Each test has a collection and an engine's topic of its own."""
    with Cluster(tmp_path_factory.mktemp("delivery"), kafka, postgres, s3) as cluster:
        cluster.ingest, cluster.results = cluster.start("ingest"), cluster.start("results")
        cluster.wait_until_ready()
        yield cluster


class Lane:
    def __init__(self, cluster, folder):
        self.cluster, self.name = cluster, folder.name
        self.scans, self.diary, self.out = folder / "scans", folder / "diary", folder / "out"
        self.workers = []

    def serve(self, *options, **settings):
        options = [f"--engine-option={each}" for each in (f"diary={self.diary}", *options)]
        self.workers.append(
            self.cluster.start(*SCRIPTED, f"--as={self.name}", *options, **settings)
        )
        return self.workers[-1]

    def submit(self, **options):
        job = {"collection": self.name, "engine": self.name, "settings": self.cluster.settings}
        return foxing.submit(self.scans, **job | options)

    def status(self):
        return foxing.status(self.name, settings=self.cluster.settings)

    def counts(self):
        return self.status().collections.get(self.name)

    def queue(self):
        return next((each for each in self.status().queues if each.name.endswith(self.name)), None)

    def wait_for(self, waiting=0, done=0, failed=0):
        wait_until(lambda: self.counts() == (waiting, done, failed), 90, "the counts")

    def export(self):
        foxing.export(self.out, self.name, settings=self.cluster.settings)
        return records(self.out)


@pytest.fixture
def lane(cluster, tmp_path):
    lane = Lane(cluster, tmp_path)
    yield lane
    for worker in lane.workers:
        worker.kill()


def test_work_longer_than_the_poll_interval_is_done_once(lane):
    for _ in range(2):
        lane.serve("slow_seconds=15", max_poll_seconds=6)
    wait_until(lambda: (queue := lane.queue()) and queue.workers == 2)
    wait_until(lambda: lane.cluster.has_settled(lane.queue().name, workers=2))
    write_page(lane.scans / "slow.png", cue=Cue.SLOW)
    lane.submit()
    lane.wait_for(done=1)
    wait_until(lambda: lane.queue()[1:] == (0, 2))
    assert begun(lane.diary) == [1]


def test_the_page_of_a_killed_worker_is_delivered_again(lane):
    write_pages(lane.scans, 3, Cue.SLOW)
    worker = lane.serve("slow_seconds=1.2")
    lane.submit()
    wait_until(lambda: len(begun(lane.diary)) == 2)
    worker.kill()
    worker.start()
    lane.wait_for(done=3)
    first, second, *rest = begun(lane.diary)
    assert sorted(rest) == sorted({1, 2, 3} - {first})
    assert second in rest


def test_sigterm_finishes_the_page_in_hand_and_leaves_the_rest(lane):
    write_pages(lane.scans, 3, Cue.SLOW)
    worker = lane.serve("slow_seconds=2")
    lane.submit()
    wait_until(lambda: begun(lane.diary))
    assert worker.stop() == 0
    lane.wait_for(waiting=2, done=1)
    assert lane.queue()[1:] == (2, 0)
    assert len(begun(lane.diary)) == 1


def test_items_for_a_missing_engine_wait_visibly_and_are_done_once_it_comes(lane, foxing_cli):
    write_pages(lane.scans, 2)
    variables = lane.cluster.variables(collection=lane.name)
    submitted = foxing_cli("submit", lane.scans, "--engine", lane.name, env=variables)
    assert f"No worker serves recognize.{lane.name}" in submitted.stderr
    wait_until(lambda: (queue := lane.queue()) and queue.waiting == 2)
    assert "stalled: no worker" in foxing_cli("status", env=variables).stdout
    lane.serve()
    status = json.loads(foxing_cli("status", "--wait", "--json", env=variables).stdout)
    assert status["collections"] == {lane.name: {"waiting": 0, "done": 2, "failed": 0}}
    assert lane.submit().already_done == 2


def test_a_run_of_failures_stops_the_worker_and_the_failed_can_be_retried(lane, foxing_cli):
    write_pages(lane.scans, 8, Cue.RAISE)
    lane.submit()
    broken = lane.serve(max_failures_in_a_row=3)
    assert broken.process.wait(90) == 1
    lane.wait_for(waiting=5, failed=3)
    variables = lane.cluster.variables(collection=lane.name)
    listed = map(json.loads, foxing_cli("failed", "--json", env=variables).stdout.splitlines())
    assert [(row["stage"], row["cause"]) for row in listed] == [("recognize", "bug")] * 3
    dead = [Envelope.FromString(each.value).item for each in lane.cluster.messages("dead-letters")]
    assert sum(item.collection == lane.name for item in dead) == 3

    foxing.prune(settings=lane.cluster.settings)
    lane.serve("mended=true")
    assert "3 sent again" in foxing_cli("failed", "--retry", env=variables).stderr
    lane.wait_for(done=8)


def test_a_box_of_bad_files_and_a_foreign_message_stop_nothing(lane):
    lane.scans.mkdir()
    for number in range(30):
        (lane.scans / f"{number}.png").touch()
    (lane.scans / "good.txt").write_text("Quay")
    with contextlib.closing(Publisher(lane.cluster.settings)) as publisher:
        publisher.send([Letter("ingest", None, b"\xff not an item")])
    lane.submit()
    lane.wait_for(done=1, failed=30)
    wait_until(
        lambda: b"\xff not an item" in [m.value for m in lane.cluster.messages("dead-letters")]
    )
    ingest = lane.cluster.ingest
    assert ingest.metric("foxing_failures_total", stage="ingest", cause="bad_input") >= 30
    assert lane.export()["good"]["id"] in [entry.get("item") for entry in ingest.log()]


def test_a_message_cannot_name_a_local_file(lane, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    item = Item(id=lane.name, name="a", route=[{"stage": "ingest"}])
    item.source.file_name, item.source.blob.path = "a.txt", str(tmp_path / "private.txt")
    with contextlib.closing(Publisher(lane.cluster.settings)) as publisher:
        publisher.send(
            [Letter("ingest", b"key", Envelope(format=1, item=item).SerializeToString())]
        )
    (dead,) = wait_until(
        lambda: [m for m in lane.cluster.messages("dead-letters") if m.key == lane.name.encode()]
    )
    assert "local file" in Envelope.FromString(dead.value).item.failure.message


def test_a_book_larger_than_a_message_goes_through(lane):
    lane.scans.mkdir()
    book = "\n".join(f"line {number} of a long book" for number in range(80_000))
    (lane.scans / "book.txt").write_text(book)
    lane.submit()
    lane.wait_for(done=1)
    assert foxing.prune(settings=lane.cluster.settings).blobs >= 1
    lane.export()
    assert text_of(lane.out, "book") == book


def test_submitting_waits_while_the_backlog_is_high(lane):
    write_pages(lane.scans, 20)
    settings = msgspec.structs.replace(lane.cluster.settings, max_backlog=4)
    submitter = threading.Thread(target=lane.submit, kwargs={"settings": settings}, daemon=True)
    submitter.start()
    submitter.join(4)
    assert submitter.is_alive()
    assert 4 <= lane.counts().waiting < 8
    lane.serve()
    lane.wait_for(done=20)


def test_a_watched_folder_neither_misses_nor_repeats_over_a_restart(lane):
    def stored():
        return sum(m.value.count(lane.name.encode()) > 0 for m in lane.cluster.messages("results"))

    write_page(lane.scans / "before.png", 1)
    lane.serve()
    feed = (
        "ingest",
        "--settle=0.2",
        f"--feed={lane.scans}",
        f"--collection={lane.name}",
        f"--engine={lane.name}",
    )
    lane.workers.append(watcher := lane.cluster.start(*feed))
    lane.wait_for(done=1)
    assert watcher.stop() == 0
    write_page(lane.scans / "between.png", 2)
    watcher.start()
    lane.wait_for(done=2)
    assert (begun(lane.diary), stored()) == ([1, 2], 2)


def test_topics_have_the_stated_partitions_and_retention(cluster):
    topic = f"{cluster.settings.topic_prefix}.ingest"
    with contextlib.closing(KafkaAdminClient(bootstrap_servers=cluster.settings.kafka)) as admin:
        assert len(admin.describe_topics([topic])[0]["partitions"]) == cluster.settings.partitions
        described = admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    assert described["topic"][topic]["retention.ms"]["value"] == str(14 * 86_400_000)


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-512"])
def test_tls_and_sasl_reach_the_broker(lane, kafka, foxing_cli, mechanism):
    secure = {
        "kafka": kafka.secure_bootstrap,
        "kafka_security": "SASL_SSL",
        "kafka_sasl_mechanism": mechanism,
        "kafka_user": kafka.user,
        "kafka_password": kafka.password,
        "kafka_ca_file": kafka.ca_file,
    }
    write_page(lane.scans / "a.png")
    worker = lane.serve(**secure)
    variables = lane.cluster.variables(**secure, collection=lane.name, engine=lane.name)
    assert foxing_cli("submit", lane.scans, "--wait", env=variables).returncode == 0
    assert lane.counts() == (0, 1, 0)
    assert kafka.password not in worker.log_path.read_text()


@pytest.mark.parametrize("wrong", [{"kafka_password": "not-the-password"}, {"kafka_ca_file": ""}])
def test_a_wrong_password_or_an_unknown_authority_is_an_error(cluster, kafka, foxing_cli, wrong):
    secure = {
        "kafka": kafka.secure_bootstrap,
        "kafka_security": "SASL_SSL",
        "kafka_user": kafka.user,
    }
    secure |= {"kafka_password": kafka.password, "kafka_ca_file": kafka.ca_file}
    refused = foxing_cli("status", env=cluster.variables(**secure | wrong))
    assert refused.returncode != 0
    assert refused.stderr.startswith("Error: Kafka at")
    assert "refuses the user and password" in refused.stderr
    assert "not-the-password" not in refused.stderr
