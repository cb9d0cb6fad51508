"""Real Kafka, PostgreSQL and S3 servers on loopback, for tests and benchmarks.

Each keeps its ports and data from one `start()` to the next. As a context manager it starts, and at
the end is killed and removes its folder.
"""

import json
import os
import pwd
import random
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

from tests.support.needs import missing, program

ROOT = Path(__file__).parents[2]

_ports_given = set()


def free_port():
    """Below the ephemeral range, so that no client takes it while its server restarts."""
    # Test processes that run side by side never draw the same port.
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    while True:
        port = random.SystemRandom().randrange(12_000 + worker % 8, 32_000, 8)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def wait_until(condition, seconds=60, what="the condition"):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.1)
    return value


def http_get(url):
    """The body of a good answer, or None."""
    try:
        with urllib.request.urlopen(url, timeout=10) as response:
            return response.read().decode()
    except OSError:
        return None


class Server:
    """A process in a temporary folder. A subclass gives `command()` and `is_ready()`."""

    stop_signal = signal.SIGTERM
    kill_signal = signal.SIGKILL

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"foxing-{type(self).__name__.lower()}-"))
        self.log_file = self.folder / "output.log"
        self.process = None
        self.process_options = {"cwd": self.folder}

    def start(self, wait=True):
        """Does nothing to a running server. `wait=False` lets several start side by side."""
        if not self.running:
            with self.log_file.open("ab") as log:
                self.process = subprocess.Popen(
                    self.command(),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    **self.process_options,
                )
        if wait:
            try:
                wait_until(lambda: not self.running or self.is_ready(), 180, type(self).__name__)
            except BaseException as error:
                error.add_note(self.log()[-4000:])
                self.kill()
                raise
            if not self.running:
                raise RuntimeError(f"{type(self).__name__} ended:\n{self.log()[-4000:]}")
        return self

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def log(self):
        return self.log_file.read_text(errors="replace")

    def stop(self):
        """Shuts down cleanly."""
        self._end(self.stop_signal)

    def kill(self):
        """Ends as in a crash."""
        self._end(self.kill_signal)

    def _end(self, signal_number):
        if self.running:
            self.process.send_signal(signal_number)
            self.process.wait(120)

    def close(self):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()


class Kafka(Server):
    """`bootstrap` is plain. `secure_bootstrap` wants TLS (`ca_file`) and SASL (`user`, `password`).

    Its mechanisms are PLAIN and SCRAM-SHA-512. Topics are never created on first use.
    """

    user = "foxing"

    def __init__(self, *broker_settings):
        for name in ("java", "mvn", "openssl"):
            program(name)
        super().__init__()
        self.port, self._secure_port, self._controller_port = (free_port() for _ in range(3))
        self.bootstrap = f"127.0.0.1:{self.port}"
        self.secure_bootstrap = f"127.0.0.1:{self._secure_port}"
        self.password = secrets.token_hex(12)
        self.ca_file, certificate, key = make_certificate(self.folder)
        (self.folder / "keystore.pem").write_text(key.read_text() + certificate.read_text())
        self._broker_settings = broker_settings

    def command(self):
        listener = "listener.name.sasl_ssl"
        security = "org.apache.kafka.common.security"
        return [
            ROOT / "scripts/kafka",
            *("--data", self.folder, "--port", str(self.port)),
            *("--scram", f"{self.user}:{self.password}"),
            *("--controller-port", str(self._controller_port)),
            f"listeners=SASL_SSL://{self.secure_bootstrap},PLAINTEXT://{self.bootstrap},"
            f"CONTROLLER://127.0.0.1:{self._controller_port}",
            "ssl.keystore.type=PEM",
            f"ssl.keystore.location={self.folder / 'keystore.pem'}",
            "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512",
            f"{listener}.plain.sasl.jaas.config={security}.plain.PlainLoginModule required "
            f'user_{self.user}="{self.password}";',
            f"{listener}.scram-sha-512.sasl.jaas.config={security}.scram.ScramLoginModule "
            "required;",
            *self._broker_settings,
        ]

    def is_ready(self):
        # The broker opens its client ports only once the controller has let it serve.
        return accepts_connections(self.port) and accepts_connections(self._secure_port)


class Postgres(Server):
    stop_signal = signal.SIGINT
    # PostgreSQL's own crash stop. Unlike SIGKILL it also ends the sessions' processes.
    kill_signal = signal.SIGQUIT

    def __init__(self, user="foxing", password=None, port=None):
        # Debian keeps the server's programs off PATH.
        initdb = shutil.which("initdb") or max(
            Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
        )
        self._programs = Path(initdb or missing("PostgreSQL is not installed")).resolve().parent
        super().__init__()
        self.user, self.password = user, password or secrets.token_hex(12)
        self.port = port or free_port()
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
            self.process_options |= {"user": nobody.pw_uid, "group": nobody.pw_gid}
        self._run(
            *("initdb", "--pgdata=data", f"--username={self.user}", "--pwfile=password"),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"),
        )

    def _run(self, name, *arguments, check=True):
        return subprocess.run(
            [self._programs / name, *arguments],
            capture_output=True,
            check=check,
            **self.process_options,
        )

    def command(self):
        return [
            self._programs / "postgres",
            *("-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""),
        ]

    def is_ready(self):
        return self._run("pg_isready", "-d", self.url("postgres"), check=False).returncode == 0

    def url(self, database):
        return f"postgresql://{self.user}:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self, name=None):
        """The URL of a new, empty database."""
        name = name or f"foxing_{secrets.token_hex(6)}"
        self._run("createdb", f"--maintenance-db={self.url('postgres')}", name)
        return self.url(name)


class S3(Server):
    """SeaweedFS with one bucket, `url`. `keys` holds the AWS_* variables that reach it."""

    bucket = "foxing"
    url = f"s3://{bucket}"
    # Its clean stop always takes 30 s.
    stop_signal = signal.SIGKILL

    def __init__(self):
        self._weed = program("weed")
        super().__init__()
        self._ports = seaweed_ports()
        self.endpoint = f"http://127.0.0.1:{self._ports['s3.port']}"
        self.access_key, self.secret_key = "foxing", secrets.token_hex(12)
        self.keys = {
            "AWS_ACCESS_KEY_ID": self.access_key,
            "AWS_SECRET_ACCESS_KEY": self.secret_key,
            "AWS_ENDPOINT": self.endpoint,
            "AWS_REGION": "us-east-1",
            "AWS_ALLOW_HTTP": "true",
        }
        identity = {
            "name": "foxing",
            "credentials": [{"accessKey": self.access_key, "secretKey": self.secret_key}],
            "actions": ["Admin", "Read", "Write", "List"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))

    def command(self):
        return [
            *(self._weed, f"-logdir={self.folder}", "server", "-dir=."),
            *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-master.peers=none", "-master.volumeSizeLimitMB=1024", "-volume.max=100"),
            *("-volume.preStopSeconds=0", "-volume.minFreeSpace=100MiB"),
            *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"),
            *(f"-{name}={port}" for name, port in self._ports.items()),
        ]

    def is_ready(self):
        if not accepts_connections(self._ports["s3.port"]):
            return False
        # The filer takes a folder below /buckets for a bucket.
        folder = f"http://127.0.0.1:{self._ports['filer.port']}/buckets/{self.bucket}/"
        if http_get(folder) is None:
            urllib.request.urlopen(urllib.request.Request(folder, method="POST")).close()
        status = http_get(f"http://127.0.0.1:{self._ports['master.port']}/dir/status")
        return bool(status and json.loads(status)["Topology"]["Max"])

    def create_prefix(self):
        """The URL of an empty prefix in the bucket."""
        return f"{self.url}/{secrets.token_hex(6)}"


def seaweed_ports():
    parts = ("master", "volume", "filer", "s3")
    return {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}


def accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def make_certificate(folder):
    """A throw-away CA, and a certificate and key that it vouches for on loopback: three paths."""
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2"
    for arguments in (
        "-subj /CN=test-ca -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign",
        "-subj /CN=localhost -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key "
        "-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:localhost",
    ):
        subprocess.run(f"{new} {arguments}".split(), cwd=folder, capture_output=True, check=True)
    return folder / "ca.pem", folder / "server.pem", folder / "server.key"
