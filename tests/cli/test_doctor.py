import json

from foxing.api import doctor
from foxing.runtime.results.database import stored_revision
from tests.support.servers import free_port


def states(done):
    return {check["subject"]: check["state"] for check in json.loads(done.stdout)}


def test_it_tries_the_models_and_asks_no_server_that_is_not_set(foxing_cli):
    done = foxing_cli("doctor", "--json")
    found = states(done)
    assert (done.returncode, found["models"], found["servers"]) == (0, "ok", "absent")
    assert "kafka" not in found


def test_it_names_what_an_extra_lacks(monkeypatch):
    needs = ['click; extra == "gpu"', 'not-installed>=1; extra == "gpu"', "also-not-installed"]
    monkeypatch.setattr(doctor.metadata, "requires", lambda _: needs)
    assert doctor._missing_from("gpu") == ["not-installed"]


def test_it_tells_the_servers_that_answer_from_one_that_does_not(foxing_cli, kafka, postgres, s3):
    database = postgres.create_database()
    servers = ["--kafka", kafka.bootstrap, "--topic-prefix=doctor", "--blobs", s3.create_prefix()]
    servers += ["--s3-endpoint", s3.endpoint, "--json"]
    well = foxing_cli("doctor", *servers, "--database", database, env=s3.keys)
    assert well.returncode == 0
    assert [states(well)[name] for name in ("kafka", "database", "blobs")] == ["ok"] * 3
    assert stored_revision(database) is None

    away = f"postgresql://foxing:hunter2@127.0.0.1:{free_port()}/foxing"
    ill = foxing_cli("doctor", *servers, "--database", away, env=s3.keys)
    assert (ill.returncode, states(ill)["database"], states(ill)["blobs"]) == (1, "failed", "ok")
    assert "hunter2" not in ill.stdout + ill.stderr
