"""Connections to Kafka, and Foxing's topics there."""

import contextlib
import ssl
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

from kafka import KafkaAdminClient, TopicPartition, errors
from kafka.admin import OffsetSpec

from foxing.errors import TryLater, WrongCall
from foxing.runtime.settings import Settings
from foxing.v1.item_pb2 import Step

#: Items that are done, items that failed, and each item's `Outcome` once it is stored.
RESULTS, DEAD_LETTERS, FINISHED = "results", "dead-letters", "finished"

REQUEST_TIMEOUT_MS = 15_000
_MOST_COPIES = 3
_REFUSALS = (
    errors.AuthorizationError,
    errors.SaslAuthenticationFailedError,
    errors.UnsupportedSaslMechanismError,
    errors.InvalidPartitionsError,
    errors.InvalidReplicationFactorError,
    errors.InvalidTopicError,
    errors.MessageSizeTooLargeError,
    errors.RecordListTooLargeError,
    errors.InvalidSessionTimeoutError,
    errors.PolicyViolationError,
    errors.KafkaConfigurationError,
)
_MAY_REFUSE = {
    "PLAINTEXT": "wants another FOXING_KAFKA_SECURITY",
    "SSL": "the certificates do not match",
    "SASL_PLAINTEXT": "refuses the user and password",
    "SASL_SSL": "refuses the user and password, or the certificates do not match",
}


class Queue(NamedTuple):
    #: The topic, less the prefix.
    name: str
    waiting: int
    workers: int

    @property
    def stalled(self) -> bool:
        return bool(self.waiting and not self.workers)


def queue_of(step: Step) -> str:
    return f"{step.stage}.{step.variant}" if step.variant else step.stage


def topic_name(settings: Settings, queue: str) -> str:
    """A queue's consumer group has the same name as its topic."""
    return f"{settings.topic_prefix}.{queue}"


def ssl_context(settings: Settings) -> ssl.SSLContext | None:
    if not settings.kafka_security.endswith("SSL"):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file or None)
        if settings.kafka_cert_file:
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file or None)
    except OSError as error:
        raise WrongCall(f"The certificate files for Kafka cannot be used: {error}") from error
    return context


def client_config(settings: Settings) -> dict[str, Any]:
    config: dict[str, Any] = {
        "bootstrap_servers": [address.strip() for address in settings.kafka.split(",")],
        "client_id": "foxing",
        "security_protocol": settings.kafka_security,
        "ssl_context": ssl_context(settings),
        "bootstrap_timeout_ms": 10_000,
        "request_timeout_ms": REQUEST_TIMEOUT_MS,
        "reconnect_backoff_max_ms": 2000,
    }
    if settings.kafka_security.startswith("SASL"):
        if not (settings.kafka_user and settings.kafka_password):
            raise WrongCall("SASL needs FOXING_KAFKA_USER and FOXING_KAFKA_PASSWORD.")
        config |= {
            "sasl_mechanism": settings.kafka_sasl_mechanism,
            "sasl_plain_username": settings.kafka_user,
            "sasl_plain_password": settings.kafka_password,
        }
    return config


@contextlib.contextmanager
def broker_errors(settings: Settings) -> Iterator[None]:
    try:
        yield
    except _REFUSALS as error:
        raise WrongCall(f"Kafka at {settings.kafka} refused: {error}") from error
    except (errors.KafkaError, OSError) as error:
        # kafka-python takes a refusal at its first connection for a broker that is away.
        doubt = _MAY_REFUSE[settings.kafka_security]
        raise TryLater(
            f"Kafka at {settings.kafka} does not answer, or {doubt} ({error})"
        ) from error


class Topics:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._known: set[str] = set()
        self._lock = threading.Lock()

    def existing(self) -> set[str]:
        """The queues that have a topic."""
        with self._admin() as admin:
            return self._refresh(admin)

    def exists(self, queue: str) -> bool:
        return queue in self._known or queue in self.existing()

    def ensure(self, *queues: str) -> None:
        """Create those that are missing. Topics that operators made are left as they are."""
        if self._known.issuperset(queues):
            return
        with self._admin() as admin:
            for queue in sorted(set(queues) - self._refresh(admin)):
                with contextlib.suppress(errors.TopicAlreadyExistsError):
                    topic = {topic_name(self._settings, queue): self._specification(admin)}
                    admin.create_topics(topic, wait_for_metadata=True)
                self._known.add(queue)

    def queues(self) -> list[Queue]:
        with self._admin() as admin:
            names = sorted(self._refresh(admin) - {DEAD_LETTERS, FINISHED})
            return [self._describe(admin, name) for name in names]

    def _describe(self, admin: KafkaAdminClient, queue: str) -> Queue:
        topic = topic_name(self._settings, queue)
        partitions = [
            TopicPartition(topic, partition["partition_index"])
            for partition in admin.describe_topics([topic])[0]["partitions"]
        ]
        first, end = (
            admin.list_partition_offsets(dict.fromkeys(partitions, which))
            for which in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
        )
        committed = admin.list_group_offsets(topic)[topic]
        waiting = sum(
            end[each].offset - max(first[each].offset, committed.get(each, first[each]).offset)
            for each in partitions
        )
        try:
            workers = len(admin.describe_groups([topic])[topic]["members"])
        except errors.GroupIdNotFoundError:
            workers = 0
        return Queue(queue, waiting, workers)

    def _specification(self, admin: KafkaAdminClient) -> dict[str, Any]:
        settings = self._settings
        copies = settings.replication or min(len(admin.describe_cluster()["brokers"]), _MOST_COPIES)
        return {
            "num_partitions": settings.partitions,
            "replication_factor": copies,
            "configs": {
                "cleanup.policy": "delete",
                "retention.ms": str(int(settings.retention_days * 86_400_000)),
                # A broker-wide limit on size would drop a backlog unread.
                "retention.bytes": "-1",
                # Kafka's own default, which a broker may have lowered below our largest message.
                "max.message.bytes": "1048588",
                # With three copies, a write survives one broker, and goes on without one.
                "min.insync.replicas": str(max(copies - 1, 1)),
            },
        }

    def _refresh(self, admin: KafkaAdminClient) -> set[str]:
        prefix = topic_name(self._settings, "")
        topics = admin.list_topics()
        self._known = {topic.removeprefix(prefix) for topic in topics if topic.startswith(prefix)}
        return self._known

    @contextlib.contextmanager
    def _admin(self) -> Iterator[KafkaAdminClient]:
        with self._lock, broker_errors(self._settings):
            admin = KafkaAdminClient(**client_config(self._settings))
            with contextlib.closing(admin):
                yield admin
