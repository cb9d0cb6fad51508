import base64
import contextlib
import functools
import json
import os
import secrets
import subprocess
from pathlib import Path

import click
import pytest
import yaml

import foxing
from foxing.cli.main import main
from foxing.runtime.cluster.broker import topic_name
from foxing.runtime.settings import Settings
from tests.support.needs import program
from tests.support.servers import ROOT, Server, accepts_connections, free_port, make_certificate

CHART = ROOT / "helm/foxing"
LEAST = ("--set=settings.kafka=kafka:9092,settings.blobs=s3://foxing,existingSecret=foxing",)
MOST = (f"--values={Path(__file__).with_name('every-feature.yaml')}",)
OPERATORS = {
    "keda.sh/v1alpha1": ("ScaledObject", "TriggerAuthentication"),
    "monitoring.coreos.com/v1": ("ServiceMonitor", "PrometheusRule"),
}


@functools.cache
def helm(*arguments):
    return subprocess.run([program("helm"), *arguments], capture_output=True, text=True)


def render(*arguments):
    result = helm("template", "foxing", CHART, *arguments)
    assert result.returncode == 0, result.stderr
    return list(filter(None, yaml.safe_load_all(result.stdout)))


def of_kind(kind, *arguments):
    found = (each for each in render(*arguments) if each["kind"] == kind)
    return {each["metadata"]["name"].removeprefix("foxing-"): each for each in found}


def container(deployment):
    return deployment["spec"]["template"]["spec"]["containers"][0]


class Etcd(Server):
    def __init__(self):
        self._program = program("etcd")
        super().__init__()
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self):
        peers = f"http://127.0.0.1:{free_port()}"
        return [
            self._program,
            *(f"--listen-client-urls={self.url}", f"--advertise-client-urls={self.url}"),
            *(f"--listen-peer-urls={peers}", f"--initial-advertise-peer-urls={peers}"),
            f"--initial-cluster=default={peers}",
        ]

    def is_ready(self):
        return accepts_connections(self.port)


class ApiServer(Server):
    def __init__(self, etcd):
        self._program, self._kubectl = program("kube-apiserver"), program("kubectl")
        super().__init__()
        self._etcd, self._port, self._token = etcd, free_port(), secrets.token_hex()
        make_certificate(self.folder)
        (self.folder / "tokens.csv").write_text(f"{self._token},tester,1,system:masters\n")

    def command(self):
        return [
            self._program,
            *(f"--etcd-servers={self._etcd.url}", f"--secure-port={self._port}"),
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"),
            *("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"),
            *("--tls-cert-file=server.pem", "--tls-private-key-file=server.key"),
            *("--service-account-key-file=ca.pem", "--service-account-signing-key-file=ca.key"),
            *("--service-account-issuer=tests", "--token-auth-file=tokens.csv", "--cert-dir=."),
        ]

    def kubectl(self, *arguments, objects=()):
        return subprocess.run(
            [
                *(self._kubectl, f"--server=https://127.0.0.1:{self._port}"),
                *(f"--token={self._token}", "--certificate-authority=ca.pem"),
                *("--kubeconfig=/dev/null", "--cache-dir=cache", *arguments),
            ],
            input=yaml.safe_dump_all(objects),
            cwd=self.folder,
            capture_output=True,
            text=True,
        )

    def is_ready(self):
        return (
            accepts_connections(self._port) and self.kubectl("get", "--raw=/readyz").stdout == "ok"
        )

    def try_to_apply(self, objects):
        return self.kubectl(
            *("apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors"),
            *("--namespace=strict", "--filename=-"),
            objects=objects,
        )


def open_definition(api_version, kind):
    """Makes an operator's kind known. It checks the object's metadata, not its spec."""
    (group, version), plural = api_version.split("/"), f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.fixture(scope="module")
def kubernetes():
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(ApiServer(stack.enter_context(Etcd())))
        metadata = {"name": "strict", "labels": {"pod-security.kubernetes.io/warn": "restricted"}}
        objects = [open_definition(api, kind) for api, kinds in OPERATORS.items() for kind in kinds]
        objects.append({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
        server.kubectl("create", "--validate=false", "-f-", objects=objects).check_returncode()
        server.kubectl("wait", "--for=condition=Established", "crd", "--all").check_returncode()
        yield server


@pytest.mark.parametrize("values", [LEAST, MOST], ids=["least", "most"])
def test_kubernetes_accepts_it_under_the_restricted_pod_standard(kubernetes, values):
    assert helm("lint", "--strict", CHART, *values).returncode == 0
    result = kubernetes.try_to_apply(render(*values))
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) == len(render(*values))


def test_that_kubernetes_would_refuse_a_faulty_chart(kubernetes):
    negative, privileged = (of_kind("Deployment", *LEAST)[name] for name in ("align", "score"))
    negative["spec"]["replicas"] = -1
    del container(privileged)["securityContext"]
    for faulty, word in ((negative, "replicas"), (privileged, "PodSecurity")):
        result = kubernetes.try_to_apply([faulty])
        assert result.returncode != 0
        assert word in result.stderr


def test_each_service_has_a_deployment_of_this_version_with_probes_and_limits():
    optional = "--set=services.degrade.enabled=true,services.correct.enabled=true"
    deployments = of_kind("Deployment", *LEAST, optional)
    assert deployments.keys() == main.get_command(None, "serve").commands.keys()
    for each in map(container, deployments.values()):
        assert each["image"].endswith(f":{foxing.__version__}")
        assert each["resources"]["limits"]["memory"]
        assert each["livenessProbe"]["httpGet"]["path"] == "/healthz"
        assert each["readinessProbe"]["httpGet"]["path"] == "/readyz"


def test_foxing_understands_every_command_and_setting(monkeypatch):
    public = of_kind("ConfigMap", *MOST)["foxing"]["data"]
    secret = of_kind("Secret", *MOST)["foxing"]["data"]
    variables = public | {name: base64.b64decode(value).decode() for name, value in secret.items()}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
        if name.startswith("FOXING_"):
            assert name.removeprefix("FOXING_").lower() in Settings.__struct_fields__

    flags = {}
    for name, deployment in of_kind("Deployment", *MOST).items():
        group, service, *arguments = container(deployment)["args"]
        command = main.get_command(click.Context(main), group).commands[service]
        flags[name] = command.make_context(service, arguments).params
    assert flags["feed-hot-folder"]["collection"] == "Books: 1890, 1891"
    assert flags["feed-newspapers"]["steps"] == ("text,entities,links,events",)
    assert (flags["extract"]["kb"], flags["extract-letters"]["alias"]) == (
        Path(os.devnull),
        "letters",
    )
    assert (flags["recognize-gpu"]["device"], flags["recognize-gpu"]["alias"]) == ("cuda", "gpu")

    settings = Settings.from_environment()
    settings.require_safe_bind()
    assert (settings.max_backlog, settings.retention_days) == (1_000_000, 0.5)
    assert settings.token == "a token: with #odd 'characters'"
    assert not any(value in json.dumps(public) for value in settings.secrets())


def test_the_schema_offers_each_setting_that_is_neither_secret_nor_the_charts_own():
    schema = json.loads((CHART / "values.schema.json").read_text())
    offered = set(schema["properties"]["settings"]["properties"])
    taken = [
        *of_kind("ConfigMap", *MOST)["foxing"]["data"],
        *of_kind("Secret", *MOST)["foxing"]["data"],
    ]
    offered |= {name.removeprefix("FOXING_").lower() for name in taken if "FOXING_" in name}
    assert offered == set(Settings.__struct_fields__)


def test_keda_scales_each_pool_on_its_own_queue():
    scalers, deployments = of_kind("ScaledObject", *MOST), of_kind("Deployment", *MOST)
    queues = {
        name: name for name in ("ingest", "degrade", "correct", "align", "extract", "results")
    } | {
        "extract-letters": "extract.letters",
        "recognize": "recognize.default",
        "recognize-gpu": "recognize.gpu",
        "recognize-kraken": "recognize.kraken",
    }
    assert scalers.keys() == queues.keys()
    for name, queue in queues.items():
        trigger = scalers[name]["spec"]["triggers"][0]["metadata"]
        topic = topic_name(Settings(topic_prefix="library"), queue)
        assert (trigger["topic"], trigger["consumerGroup"]) == (topic, topic)
        assert (trigger["sasl"], trigger["tls"]) == ("scram_sha512", "enable")
        assert "replicas" not in deployments[name]["spec"]
    assert scalers["recognize-gpu"]["spec"]["minReplicaCount"] == 0
    unscaled = [deployments[name]["spec"]["replicas"] for name in ("score", "monitor")]
    assert unscaled == [0, 1]
    assert container(deployments["recognize-gpu"])["resources"]["limits"]["nvidia.com/gpu"] == 1


def test_a_feed_asks_for_no_entities_where_nothing_would_find_them():
    values = "--set=services.extract.enabled=false,feeds.news.location=s3://scans"
    assert "--steps=text" in container(of_kind("Deployment", *LEAST, values)["feed-news"])["args"]


def test_monitoring_carries_the_tested_rules_and_dashboard_and_finds_every_service():
    rules = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())
    assert of_kind("PrometheusRule", *MOST)["foxing"]["spec"] == rules
    dashboard = (ROOT / "deploy/grafana/dashboards/foxing.json").read_text()
    assert of_kind("ConfigMap", *MOST)["dashboard"]["data"]["foxing.json"] == dashboard
    monitor = of_kind("ServiceMonitor", *MOST)["foxing"]["spec"]
    for service in of_kind("Service", *MOST).values():
        labels = service["metadata"]["labels"]
        assert monitor["selector"]["matchLabels"].items() <= labels.items()
        assert labels[monitor["jobLabel"]] == "foxing"


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("services.align.replicas=-1", "replicas"),
        ("services.align.replicaz=2", "replicaz"),
        ("services.align.replicas=13", "partitions"),
        ("services.other.serve=recognize", "engine"),
        ("settings.token=in-the-open", "token"),
        ("settings.blobs=/a/folder", "blobs"),
        ("settings.kafka=", "kafka"),
        ("existingSecret=", "FOXING_TOKEN"),
    ],
)
def test_wrong_values_are_refused_by_name(value, named):
    result = helm("template", "foxing", CHART, *LEAST, f"--set={value}")
    assert result.returncode != 0
    assert named in result.stderr


def test_the_example_in_the_docs_is_accepted(kubernetes, tmp_path):
    example = (ROOT / "docs/operations.md").read_text().split("```yaml")[1].split("```")[0]
    (tmp_path / "values.yaml").write_text(example)
    result = kubernetes.try_to_apply(render(f"--values={tmp_path / 'values.yaml'}"))
    assert result.returncode == 0, result.stderr
