import json
import re
import subprocess
import tomllib

import pytest
import yaml

from foxing.cli.main import main
from tests.support.compose import read_compose
from tests.support.needs import program
from tests.support.servers import ROOT

DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
PROMETHEUS = ROOT / "deploy/prometheus"


def check(name, *arguments):
    result = subprocess.run([program(name), *arguments], capture_output=True, text=True, cwd=ROOT)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return read_compose(tmp_path_factory.mktemp("compose"), "--profile=*")[0]["services"]


def test_the_dockerfile_passes_hadolint():
    check("hadolint", "--failure-threshold=style", "deploy/Dockerfile")


def test_every_image_drops_root_and_installs_extras_that_exist(services):
    stages = dict(re.findall(r"^FROM base AS (\w+)\n(.*?)(?=^FROM|\Z)", DOCKERFILE, re.M | re.S))
    targets = {
        each["build"].get("target", "foxing") for each in services.values() if "build" in each
    }
    assert stages.keys() == targets
    assert all(re.findall(r"^USER (\d+)", body, re.M) == ["10001"] for body in stages.values())

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = re.findall(r"(?:/source\[|^ARG EXTRAS=)(\w+)", DOCKERFILE, re.M)
    assert len(extras) == len(stages)
    assert set(extras) <= project["optional-dependencies"].keys()
    for name in re.findall("^!(.*)", (ROOT / "deploy/Dockerfile.dockerignore").read_text(), re.M):
        assert (ROOT / name).exists()


def test_compose_runs_and_scrapes_every_service_and_publishes_only_to_loopback(services):
    serving = {name for name, each in services.items() if "serve" in (each["command"] or [])}
    served = {services[name]["command"][1] for name in serving}
    assert served == main.get_command(None, "serve").commands.keys()
    [job] = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())["scrape_configs"]
    assert set(job["dns_sd_configs"][0]["names"]) == serving
    ports = [port for each in services.values() for port in each.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}


def test_a_knowledge_base_reaches_extract_and_makes_the_feed_ask_for_links(services, tmp_path):
    assert "--steps=text,entities,events" in services["ingest"]["command"]
    read_compose(tmp_path)
    with (tmp_path / ".env").open("a") as variables:
        variables.write("FOXING_KB=/models/names.kb\n")
    linking = read_compose(tmp_path)[0]["services"]
    assert "--steps=text,entities,events,links" in linking["ingest"]["command"]
    assert linking["extract"]["environment"]["FOXING_KB"] == "/models/names.kb"
    assert "/models" in [mount["target"] for mount in linking["extract"]["volumes"]]


def test_compose_has_no_default_secrets(tmp_path):
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        read_compose(tmp_path, "--env-file=/dev/null")
    assert "deploy/prepare-compose" in refusal.value.stderr


def test_preparing_again_keeps_the_secrets_and_only_their_owner_reads_them(tmp_path):
    assert read_compose(tmp_path)[1] == read_compose(tmp_path)[1]
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0
    assert (tmp_path / "inbox").stat().st_mode & 0o005 == 0o005


def test_grafana_is_given_the_dashboard_and_a_source_that_compose_runs(services):
    mounts = {each["target"]: each["source"] for each in services["grafana"]["volumes"]}
    provisioning = ROOT / "deploy/grafana/provisioning"
    [provider] = yaml.safe_load((provisioning / "dashboards/foxing.yml").read_text())["providers"]
    [source] = yaml.safe_load((provisioning / "datasources/prometheus.yml").read_text())[
        "datasources"
    ]
    assert mounts["/etc/grafana/provisioning"] == str(provisioning)
    assert source["url"] == f"http://prometheus:{services['prometheus']['ports'][0]['target']}"
    dashboard = json.loads((ROOT / mounts[provider["options"]["path"]] / "foxing.json").read_text())
    assert len({panel["id"] for panel in dashboard["panels"]}) == len(dashboard["panels"])


def test_the_prometheus_configuration_is_valid_and_the_alerts_pass_their_cases():
    check("promtool", "check", "config", "--syntax-only", PROMETHEUS / "prometheus.yml")
    check("promtool", "test", "rules", PROMETHEUS / "alerts.test.yml")


def test_each_alert_has_a_case_in_which_it_fires_and_advice_in_the_docs():
    groups = yaml.safe_load((PROMETHEUS / "alerts.yml").read_text())["groups"]
    alerts = {rule["alert"] for group in groups for rule in group["rules"]}
    tests = yaml.safe_load((PROMETHEUS / "alerts.test.yml").read_text())["tests"]
    cases = [case for test in tests for case in test["alert_rule_test"]]
    assert {case["alertname"] for case in cases if case.get("exp_alerts")} == alerts
    assert (
        set(re.findall(r"`(Foxing[A-Z]\w+)`", (ROOT / "docs/operations.md").read_text())) == alerts
    )
