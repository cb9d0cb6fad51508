"""The documented first run, with Prometheus scraping it."""

import json
import re
import shutil
from urllib.parse import urlencode

import pytest
import yaml

from tests.support.compose import Stack
from tests.support.servers import ROOT, http_get, wait_until

DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboards/foxing.json").read_text())
QUERIES = {
    f"{panel['id']} {panel['title']} {target['refId']}": target["expr"]
    for panel in DASHBOARD["panels"]
    for target in panel.get("targets", [])
}
VARIABLES = {"$__rate_interval": "10m", "$collection": ".*", "$window": "1h"}
PAGES = sorted(path.stem for path in (ROOT / "examples/pages").glob("*.jpg"))


def ask(stack, path, **parameters):
    answer = http_get(f"{stack.prometheus}/api/v1/{path}?{urlencode(parameters)}")
    assert answer, f"Prometheus refused {parameters}"
    return json.loads(answer)["data"]


def values(stack, query):
    for variable, value in VARIABLES.items():
        query = query.replace(variable, value)
    found = (each["value"][1] for each in ask(stack, "query", query=query)["result"])
    return [float(value) for value in found if value != "NaN"]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("compose")) as stack:
        # A rate needs a scrape from before the work.
        wait_until(lambda: values(stack, "sum(up)") == [len(stack.workers)], what="every target")
        shutil.copytree(ROOT / "examples/pages", stack.inbox, dirs_exist_ok=True)
        (stack.inbox / "cut.jpg").write_bytes((stack.inbox / f"{PAGES[0]}.jpg").read_bytes()[:2000])
        for query in (
            'sum(foxing_window_items{window="1h"})',
            'sum(foxing_items_total{stage="results"})',
        ):
            try:
                wait_until(lambda q=query: values(stack, q) == [len(PAGES) + 1], 180, query)
            except TimeoutError as error:
                for name, worker in stack.workers.items():
                    error.add_note(f"{name}:\n{worker.log()[-2000:]}")
                raise
        yield stack


def test_pages_put_in_the_inbox_come_out_read_scored_and_tagged(stack, tmp_path):
    assert stack.cli("export", "--out", tmp_path).returncode == 1
    lines = (tmp_path / "items.jsonl").read_text().splitlines()
    items = {item["name"]: item for item in map(json.loads, lines)}
    statuses = {name: item["status"] for name, item in items.items()}
    assert statuses == dict.fromkeys(PAGES, "done") | {"cut": "failed"}
    assert items["harbour"]["entities"]
    assert values(stack, 'foxing_window_cer{window="1h"}')[0] < 0.25
    assert "cut.jpg" in stack.cli("failed").stdout


@pytest.mark.parametrize("panel", QUERIES)
def test_every_dashboard_query_has_data(stack, panel):
    assert values(stack, QUERIES[panel])


def test_the_dashboards_collections_are_found(stack):
    [query] = (each["query"] for each in DASHBOARD["templating"]["list"] if each["type"] == "query")
    metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", query).groups()
    assert ask(stack, f"label/{label}/values", **{"match[]": metric}) == ["default"]


def test_alerts_watch_series_that_exist_and_are_quiet_on_a_healthy_cluster(stack):
    groups = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())["groups"]
    expressions = " ".join(rule["expr"] for group in groups for rule in group["rules"])
    selectors = set(re.findall(r"\b(?:foxing_\w+|process_\w+|up\b)(?:\{.*?\})?", expressions))
    assert len(selectors) > 10
    assert [each for each in selectors if not values(stack, each)] == []
    rules = [rule for group in ask(stack, "rules")["groups"] for rule in group["rules"]]
    assert {(rule["health"], rule["state"] == "firing") for rule in rules} == {("ok", False)}


def test_services_log_json_without_secrets_and_stop_cleanly(stack):
    for worker in stack.workers.values():
        worker.process.terminate()
    for name, worker in stack.workers.items():
        assert worker.process.wait(120) == 0, name
        assert all("message" in json.loads(line) for line in worker.log().splitlines())
        assert not any(secret in worker.log() for secret in stack.secrets.values())
