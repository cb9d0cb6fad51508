"""Logs on standard error: plain for people, JSON for services, and never a secret in either."""

import json
import logging
import re
from collections.abc import Iterable
from datetime import UTC, datetime

# Libraries that narrate every connection and request.
_TALKATIVE = ("kafka", "aiokafka", "alembic", "httpx", "faust", "mode")
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s@]+@")
_STANDARD_FIELDS = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}
_secrets: set[str] = set()


def keep_secret(values: Iterable[str]) -> None:
    """From now on, `redact` hides these in this process."""
    _secrets.update(filter(None, values))


def redact(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        # As a whole word, so that a weak password does not shred every line.
        text = re.sub(rf"(?<![\w.]){re.escape(secret)}(?!\w|\.\w)", "***", text)
    return _URL_CREDENTIALS.sub("***@", text)


class _PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": redact(record.getMessage()),
        }
        entry |= {key: val for key, val in vars(record).items() if key not in _STANDARD_FIELDS}
        if record.exc_info:
            entry["traceback"] = redact(self.formatException(record.exc_info))
        return json.dumps(entry, ensure_ascii=False, default=lambda value: redact(str(value)))


def start_logging(*, as_json: bool = False) -> None:
    """Fields passed as `extra`, such as `item`, become keys of the JSON."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter() if as_json else _PlainFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(capture=True)
    logging.getLogger("foxing").setLevel(logging.INFO)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.ERROR if as_json else logging.CRITICAL)


def logs_are_json() -> bool:
    return any(isinstance(each.formatter, _JsonFormatter) for each in logging.getLogger().handlers)


def known_secrets() -> tuple[str, ...]:
    return tuple(_secrets)
