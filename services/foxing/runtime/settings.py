"""The settings of a cluster's services and commands.

Each field is also a flag, a FOXING_* variable and a key of the TOML file.
"""

import ipaddress
import os
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec import Meta

from foxing.errors import WrongCall

DEFAULT_TIMEOUT = 300.0
DEFAULT_ATTEMPTS = 3


def _says(description: str, **limits: Any) -> Meta:
    return Meta(description=description, **limits)


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    kafka: Annotated[str, _says("Brokers, as HOST:PORT,HOST:PORT.")] = "127.0.0.1:9092"
    kafka_security: Annotated[
        Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"], _says("The brokers' protocol.")
    ] = "PLAINTEXT"
    kafka_sasl_mechanism: Annotated[
        Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], _says("How to log in to the brokers.")
    ] = "PLAIN"
    kafka_user: Annotated[str, _says("The SASL user.")] = ""
    kafka_password: Annotated[str, _says("The SASL password.")] = ""
    kafka_ca_file: Annotated[str, _says("The brokers' CA, if the system lacks it.")] = ""
    kafka_cert_file: Annotated[str, _says("A client certificate for the brokers.")] = ""
    kafka_key_file: Annotated[str, _says("That certificate's key.")] = ""

    topic_prefix: Annotated[
        str, _says("Begins each topic's and group's name.", pattern=r"^[A-Za-z0-9_.-]{1,150}$")
    ] = "foxing"
    partitions: Annotated[int, _says("Of new topics: the most workers a stage can use.", ge=1)] = 12
    replication: Annotated[
        int, _says("Of new topics; 0 is one copy a broker, up to three.", ge=0)
    ] = 0
    retention_days: Annotated[
        float, _says("Of new topics: longer than any backlog may wait.", gt=0)
    ] = 14

    database: Annotated[
        str, _says("postgresql://USER:PASSWORD@HOST/NAME, or sqlite:///FILE on one machine.")
    ] = "sqlite:///~/.local/share/foxing/results.sqlite"
    blobs: Annotated[
        str, _says("s3://BUCKET/PREFIX (keys in the AWS_* variables), or a folder on one machine.")
    ] = "~/.local/share/foxing/blobs"
    s3_endpoint: Annotated[str, _says("The URL of an S3 store other than Amazon's.")] = ""

    bind: Annotated[str, _says("The address to listen on. Beyond loopback it needs a token.")] = (
        "127.0.0.1"
    )
    grpc_port: Annotated[int, _says("0 takes a free port, and logs it.", ge=0, le=65535)] = 0
    metrics_port: Annotated[int, _says("0 takes a free port, and logs it.", ge=0, le=65535)] = 0
    token: Annotated[str, _says("The bearer token that gRPC calls and /metrics must carry.")] = ""
    tls_cert_file: Annotated[str, _says("Serve gRPC over TLS with this certificate chain.")] = ""
    tls_key_file: Annotated[str, _says("That certificate's key.")] = ""
    allowed_hosts: Annotated[
        str, _says("The only hosts, with commas, to fetch IIIF from. gRPC callers need it set.")
    ] = ""

    timeout: Annotated[float, _says("Seconds that a stage may spend on an item.", gt=0)] = (
        DEFAULT_TIMEOUT
    )
    attempts: Annotated[
        int, _says("Tries for an item that kills its worker or must wait.", ge=1)
    ] = DEFAULT_ATTEMPTS
    max_failures_in_a_row: Annotated[
        int, _says("A worker stops after so many failures that bad input does not explain.", ge=1)
    ] = 10
    max_backlog: Annotated[
        int, _says("Submitting slows down when so many items wait for one engine.", ge=1)
    ] = 5000
    outage_seconds: Annotated[
        float, _says("How long to wait for a broker or store before giving up.", ge=0)
    ] = 900
    max_poll_seconds: Annotated[float, _says("Kafka's max.poll.interval.ms.", ge=1)] = 300
    session_seconds: Annotated[
        float, _says("How soon Kafka hands a dead worker's items to another.", ge=1)
    ] = 20

    @classmethod
    def parse(cls, values: dict[str, object]) -> Self:
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            raise WrongCall(f"Wrong setting: {error}") from None

    @classmethod
    def from_environment(cls, **overrides: object) -> Self:
        variables = {
            name: os.environ.get(f"FOXING_{name.upper()}") for name in cls.__struct_fields__
        }
        return cls.parse({name: value for name, value in variables.items() if value} | overrides)

    def host_list(self) -> list[str]:
        return self.allowed_hosts.replace(",", " ").split()

    def secrets(self) -> list[str]:
        """The values that must never reach a log or a result."""
        password = urlsplit(self.database).password or ""
        from_aws = [os.environ.get(name) for name in ("AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")]
        values = [self.token, self.kafka_password, password, unquote(password), *from_aws]
        return [value for value in values if value]

    def require_safe_bind(self) -> None:
        try:
            loopback = self.bind == "localhost" or ipaddress.ip_address(self.bind).is_loopback
        except ValueError:
            raise WrongCall(f"--bind takes an IP address, not '{self.bind}'.") from None
        if not loopback and not self.token:
            raise WrongCall(
                f"Listening on {self.bind} lets other machines in, so it needs a token. "
                "Set FOXING_TOKEN to a long random string."
            )

    def __repr__(self) -> str:
        return "Settings(...)"  # The default would print the secrets.
