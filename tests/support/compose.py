"""Runs docker-compose.yml's own commands and settings as plain processes.

Only what a container engine would provide is stood in for: addresses become free loopback ports,
mounts become folders, and images become the programs on this machine.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import yaml

from tests.support.needs import program
from tests.support.servers import ROOT, Postgres, Server, free_port, http_get, seaweed_ports

_OWN = ("FOXING_", "AWS_", "COMPOSE_")


def _inherited():
    return {name: value for name, value in os.environ.items() if not name.startswith(_OWN)}


def read_compose(folder, *options):
    """The file as Compose resolves it, and the secrets that it is given."""
    subprocess.run([ROOT / "deploy/prepare-compose"], cwd=folder, check=True, capture_output=True)
    if not any(option.startswith("--env-file") for option in options):
        options = (*options, f"--env-file={folder / '.env'}")
    result = subprocess.run(
        [
            program("docker-compose"),
            "-f",
            "docker-compose.yml",
            *options,
            "config",
            "--format=json",
        ],
        env=_inherited() | {"INBOX": str(folder / "inbox")},
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=True,
    )
    lines = (folder / ".env").read_text().splitlines()
    return json.loads(result.stdout), dict(line.split("=") for line in lines)


class Process(Server):
    def __init__(self, command, environment, is_ready):
        super().__init__()
        self.command, self.is_ready = lambda: command, is_ready
        self.process_options["env"] = _inherited() | environment


class Stack:
    """The default profile, but for Grafana."""

    def __init__(self, folder):
        self._folder = folder
        model, self.secrets = read_compose(folder, "--profile=cli")
        self._secret_sources = model["secrets"]
        self.services = model["services"]
        self.inbox = folder / "inbox"
        self.workers = {}
        self._ports = defaultdict(free_port)
        self._cleanup = contextlib.ExitStack()

    def port(self, service, inside):
        return self._ports[service, int(inside)]

    def _outside(self, name, text):
        """What this text, as written for inside one service's container, means here."""
        hosts = "|".join([*self.services, r"127\.0\.0\.1", r"0\.0\.0\.0"])
        text = re.sub(
            rf"\b({hosts})([:/])(\d{{4,5}})\b",
            lambda at: (
                f"127.0.0.1{at[2]}{self.port(at[1] if at[1] in self.services else name, at[3])}"
            ),
            text,
        )
        text = re.sub(r"(?i)(port=)(\d{4,5})$", lambda at: f"{at[1]}{self.port(name, at[2])}", text)
        for mount in self.services[name].get("volumes", []):
            if "source" in mount and re.search(f"={mount['target']}(/|$)", text):
                return text.replace(f"={mount['target']}", f"={self._place_of(mount)}")
        return text.replace("0.0.0.0", "127.0.0.1")

    def _place_of(self, mount):
        if Path(mount["source"]) == self.inbox:
            return self.inbox
        place = self._folder / mount["type"] / Path(mount["source"]).name
        if mount["type"] == "bind" and not place.exists():
            shutil.copytree(mount["source"], place)
        place.mkdir(parents=True, exist_ok=True)
        return place

    def _command(self, name):
        return [self._outside(name, part) for part in self.services[name]["command"]]

    def _environment(self, name):
        pairs = self.services[name].get("environment", {}).items()
        return dict(self._outside(name, f"{key}={value}").split("=", 1) for key, value in pairs)

    def _is_healthy(self, name):
        _, check, *arguments = self.services[name]["healthcheck"]["test"]
        command = [sys.executable if check == "python" else program(check)]
        command += [self._outside(name, part) for part in arguments]
        return subprocess.run(command, capture_output=True).returncode == 0

    def _launch(self, command, environment, is_ready):
        process = Process(command, environment, is_ready)
        self._cleanup.callback(process.close)
        return process.start(wait=False)

    def _start_servers(self):
        settings = [
            f"{key.removeprefix('KAFKA_').lower().replace('_', '.')}={value}"
            for key, value in self._environment("kafka").items()
        ]
        kafka = self._launch(
            [ROOT / "scripts/kafka", "--data", ".", *settings],
            {},
            lambda: self._is_healthy("kafka"),
        )
        # The ports that only SeaweedFS's own parts use. The file's flags come later, and win.
        unstated = [f"-{name}={port}" for name, port in seaweed_ports().items()]
        mode, *flags = self._command("s3")
        s3 = self._launch(
            [program("weed"), "-logdir=.", mode, *unstated, *flags],
            self._environment("s3"),
            lambda: self._is_healthy("s3"),
        )
        given = self._environment("postgres")
        postgres = self._cleanup.enter_context(
            Postgres(
                given["POSTGRES_USER"], given["POSTGRES_PASSWORD"], self.port("postgres", 5432)
            )
        )
        postgres.create_database(given["POSTGRES_USER"])
        assert self._is_healthy("postgres")
        kafka.start()
        s3.start()

    def _start_workers(self):
        for name, service in self.services.items():
            if "serve" in (service["command"] or []):
                ready = f"http://127.0.0.1:{self.port(name, 9464)}/readyz"
                self.workers[name] = self._launch(
                    [sys.executable, "-m", "foxing", *self._command(name)],
                    self._environment(name),
                    lambda url=ready: http_get(url),
                )
        for name, worker in self.workers.items():
            worker.start()
            assert self._is_healthy(name)

    def _start_prometheus(self):
        command = self._command("prometheus")
        path = Path(command[0].removeprefix("--config.file="))
        config = yaml.safe_load(path.read_text())
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        for job in config["scrape_configs"]:
            [mounted] = self.services["prometheus"]["secrets"]
            assert job["authorization"]["credentials_file"] == mounted["target"]
            variable = self._secret_sources[mounted["source"]]["environment"]
            job["authorization"] = {"credentials": self.secrets[variable]}
            job["static_configs"] = [
                {
                    "targets": [f"127.0.0.1:{self.port(name, lookup['port'])}"],
                    "labels": {"__meta_dns_name": name},
                }
                for lookup in job.pop("dns_sd_configs")
                for name in lookup["names"]
                if name in self.workers
            ]
        path.write_text(yaml.safe_dump(config))
        self.prometheus = f"http://127.0.0.1:{self.port('prometheus', 9090)}"
        ready = f"{self.prometheus}/-/ready"
        self._launch([program("prometheus"), *command], {}, lambda: http_get(ready)).start()

    def cli(self, *arguments):
        """As `docker compose run cli ARGUMENTS` would."""
        return subprocess.run(
            [sys.executable, "-m", "foxing", *arguments],
            env=_inherited() | self._environment("cli"),
            cwd=self._folder,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def __enter__(self):
        with self._cleanup:
            self._start_servers()
            self._start_workers()
            self._start_prometheus()
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()
