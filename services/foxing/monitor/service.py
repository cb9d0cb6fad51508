"""`foxing serve monitor`: a Faust agent that feeds the history from the finished items' topic."""

import asyncio
import contextlib
import logging
import signal
import tempfile
from typing import Any

import faust
from aiokafka.errors import KafkaError
from faust.transport.drivers.aiokafka import credentials_to_aiokafka_auth
from google.protobuf.message import DecodeError
from prometheus_client import REGISTRY

from foxing.errors import TryLater
from foxing.monitor.figures import Figures
from foxing.monitor.history import CAPACITY, History
from foxing.monitor.replay import rewind
from foxing.runtime.cluster.broker import ssl_context
from foxing.runtime.cluster.health import Health
from foxing.runtime.cluster.metrics import LAG
from foxing.runtime.settings import Settings
from foxing.v1.item_pb2 import Outcome

log = logging.getLogger(__name__)

_TICK_SECONDS = 1
_PATIENCE_SECONDS = 10


def serve(settings: Settings, health: Health) -> None:
    """Runs until SIGTERM or SIGINT."""
    # While a broker is away it logs a hundred errors a second.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    with tempfile.TemporaryDirectory(prefix="foxing-monitor-") as folder:
        asyncio.run(Monitor(settings, health).run(folder))


class Monitor:
    def __init__(self, settings: Settings, health: Health) -> None:
        self._settings = settings
        self._health = health
        self._group = f"{settings.topic_prefix}.monitor"
        self._topic = f"{settings.topic_prefix}.finished"
        self._history = History()
        self._positions: dict[int, int] = {}

    async def run(self, folder: str) -> None:
        work = asyncio.create_task(self._work(folder))
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, work.cancel)
        with contextlib.suppress(asyncio.CancelledError):
            await work

    async def _work(self, folder: str) -> None:
        ends = await self._rewind()
        app = self._app(folder)
        try:
            await app.start()
            # Until the history is read again, any figure would be too low.
            while any(self._positions.get(each, 0) < end for each, end in ends.items()):
                await self._tick(app)
            while not app.consumer.assignment():
                await self._tick(app)
            REGISTRY.register(Figures(self._history))
            self._health.set_obstacle("starting", False)
            log.info("Monitoring", extra={"topic": self._topic})
            while True:
                await self._tick(app)
        finally:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(app.stop(), _PATIENCE_SECONDS)

    async def _rewind(self) -> dict[int, int]:
        """A second monitor waits here until the first has gone."""
        client = {
            "bootstrap_servers": self._settings.kafka.replace(" ", ""),
            **credentials_to_aiokafka_auth(self._credentials()),
        }
        last_reason = ""
        while True:
            self._health.beat()
            try:
                return await rewind(self._group, self._topic, CAPACITY, client)
            except KafkaError as error:
                if last_reason != (last_reason := type(error).__name__):
                    log.warning("Waiting for the broker or for another monitor (%s)", last_reason)
            await asyncio.sleep(_TICK_SECONDS)

    def _credentials(self) -> Any:
        settings = self._settings
        context = ssl_context(settings) if settings.kafka_security.endswith("SSL") else None
        if settings.kafka_security.startswith("SASL"):
            return faust.SASLCredentials(
                username=settings.kafka_user,
                password=settings.kafka_password,
                mechanism=settings.kafka_sasl_mechanism,
                ssl_context=context,
            )
        return faust.SSLCredentials(context) if context else None

    def _app(self, folder: str) -> Any:
        session = self._settings.session_seconds
        app = faust.App(
            self._group,
            broker=[f"kafka://{each.strip()}" for each in self._settings.kafka.split(",")],
            broker_credentials=self._credentials(),
            broker_session_timeout=session,
            broker_heartbeat_interval=session / 5,
            broker_request_timeout=session + _PATIENCE_SECONDS,
            consumer_auto_offset_reset="earliest",
            datadir=folder,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )

        @app.agent(app.topic(self._topic, key_serializer="raw", value_serializer="raw"))
        async def count(stream: Any) -> None:
            async for event in stream.events():
                self._count(event.value or b"")
                self._positions[event.message.partition] = event.message.offset + 1

        return app

    def _count(self, message: bytes) -> None:
        with contextlib.suppress(DecodeError):
            outcome = Outcome.FromString(message)
            if outcome.id:
                self._history.add(outcome)
                return
        log.warning("Passed over a message that is not an outcome")

    async def _tick(self, app: Any) -> None:
        await asyncio.sleep(_TICK_SECONDS)
        if app.crashed or app.should_stop:
            raise TryLater(f"The monitor's stream has ended: {app.crash_reason!r}")
        self._health.beat()
        try:
            asking = app.consumer.highwaters(*app.consumer.assignment())
            ends = await asyncio.wait_for(asking, _PATIENCE_SECONDS)
        except (KafkaError, TimeoutError):
            if "broker" not in self._health.obstacles:
                log.warning("Kafka does not answer; the figures stand still until it does")
            self._health.set_obstacle("broker", True)
        else:
            self._health.set_obstacle("broker", False)
            LAG.labels("monitor", "").set(
                sum(end - self._positions.get(each.partition, end) for each, end in ends.items())
            )
