# promtool test rules deploy/prometheus/alerts.test.yml
# Each case holds a series that must fire beside a like one that must not.
rule_files: [alerts.yml]

tests:
  - name: a service that is gone
    interval: 1m
    input_series:
      - {series: 'foxing_lag{stage="ingest"}', values: 0x30}
      - {series: 'foxing_lag{stage="monitor"}', values: 0x30}
      - {series: 'foxing_lag{stage="results"}', values: 0x10 stale}
    alert_rule_test:
      - {alertname: FoxingServiceMissing, eval_time: 15m}
      - alertname: FoxingServiceMissing
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical, stage: results}
            exp_annotations: {summary: No results service is running.}

  - name: workers that are down, unready, restarting, or only slow to start
    interval: 1m
    input_series:
      - {series: 'up{job="foxing", service="align", instance="a"}', values: 0x30}
      - {series: 'up{job="other", service="web", instance="w"}', values: 0x30}
      - {series: 'foxing_ready{job="foxing", service="score", instance="b"}', values: 0x30}
      - {series: 'foxing_ready{job="foxing", service="extract", instance="c"}', values: 1x9 0x20}
      - series: process_start_time_seconds{job="foxing", service="score", instance="b"}
        values: 1 2 3 4x20
      - series: process_start_time_seconds{job="foxing", service="extract", instance="c"}
        values: 1x9 2x20
    alert_rule_test:
      - alertname: FoxingWorkerUnwell
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: foxing, service: align, instance: a}
            exp_annotations: {summary: align at a is down or not ready.}
          - exp_labels: {severity: warning, job: foxing, service: score, instance: b}
            exp_annotations: {summary: score at b is down or not ready.}
      - alertname: FoxingWorkerRestarting
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: foxing, service: score, instance: b}
            exp_annotations: {summary: score at b keeps restarting.}

  - name: idle, then flowing, then stalled; two replicas report the same waiting items
    interval: 1m
    input_series:
      - {series: 'foxing_waiting_items{engine="default", instance="a"}', values: 0x29 70x60}
      - {series: 'foxing_waiting_items{engine="default", instance="b"}', values: 0x29 70x60}
      - {series: 'foxing_items_total{stage="results"}', values: 0x29 0+9x29 261x30}
    alert_rule_test:
      - {alertname: FoxingStalled, eval_time: 29m}
      - {alertname: FoxingStalled, eval_time: 59m}
      - alertname: FoxingStalled
        eval_time: 85m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "70 items wait, and none is being finished."}

  - name: an engine without workers, and one scaled to none while idle
    interval: 1m
    input_series:
      - {series: 'foxing_waiting_items{engine="default"}', values: 9x30}
      - {series: 'foxing_waiting_items{engine="kraken"}', values: 3x30}
      - {series: 'foxing_waiting_items{engine="tesseract"}', values: 0x30}
      - {series: foxing_waiting_items, values: 5x30}
      - {series: 'foxing_lag{stage="recognize", variant="default"}', values: 9x30}
    alert_rule_test:
      - alertname: FoxingEngineHasNoWorker
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, engine: kraken}
            exp_annotations: {summary: "3 items wait for the engine kraken, which has no worker."}

  - name: a backlog that stays, and a batch that passes
    interval: 1m
    input_series:
      - {series: 'foxing_lag{stage="extract", instance="a"}', values: 1500x130}
      - {series: 'foxing_lag{stage="extract", instance="b"}', values: 1500x130}
      - {series: 'foxing_lag{stage="ingest"}', values: 5000-35x130}
    alert_rule_test:
      - alertname: FoxingBacklog
        eval_time: 125m
        exp_alerts:
          - exp_labels: {severity: warning, stage: extract}
            exp_annotations: {summary: extract has 3000 items in its queue.}

  - name: items that are on time, then late
    interval: 1m
    input_series:
      - {series: 'foxing_item_age_seconds_bucket{stage="results", le="43200"}', values: 0+9x60 540x60}
      - {series: 'foxing_item_age_seconds_bucket{stage="results", le="86400"}', values: 0+9x120}
      - {series: 'foxing_item_age_seconds_bucket{stage="results", le="+Inf"}', values: 0+9x120}
    alert_rule_test:
      - {alertname: FoxingItemsLate, eval_time: 60m}
      - alertname: FoxingItemsLate
        eval_time: 110m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Items take over 12 hours from submission to result.}

  - name: many failures, a small share of failures, and one crash
    interval: 1m
    input_series:
      - {series: 'foxing_items_total{stage="ingest"}', values: 0+20x30}
      - {series: 'foxing_failures_total{stage="ingest", cause="bad_input"}', values: 0+2x30}
      - {series: 'foxing_items_total{stage="align"}', values: 0+200x30}
      - {series: 'foxing_failures_total{stage="align", cause="bad_input"}', values: 0+2x30}
      - {series: 'foxing_items_total{stage="score"}', values: 0x14 1x15}
      - {series: 'foxing_failures_total{stage="score", cause="crash"}', values: 0x14 1x15}
    alert_rule_test:
      - alertname: FoxingFailureRate
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, stage: ingest}
            exp_annotations: {summary: Over 5% of items fail in ingest.}
      - alertname: FoxingItemsSetAside
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, stage: score, cause: crash}
            exp_annotations: {summary: score gave up on an item that may be sound (crash).}

  - name: drift and poor text, but not from a handful of pages
    interval: 1m
    input_series:
      - {series: 'foxing_drift{collection="news", signal="failures"}', values: 1x20}
      - {series: 'foxing_drift{collection="news", signal="cer"}', values: 0x20}
      - {series: 'foxing_window_confidence{collection="news", window="1h"}', values: 0.5x20}
      - {series: 'foxing_window_items{collection="news", window="1h"}', values: 500x20}
      - {series: 'foxing_window_confidence{collection="maps", window="1h"}', values: 0.6x20}
      - {series: 'foxing_window_items{collection="maps", window="1h"}', values: 3x20}
      - {series: 'foxing_window_confidence{collection="books", window="1h"}', values: 0.95x20}
      - {series: 'foxing_window_items{collection="books", window="1h"}', values: 500x20}
    alert_rule_test:
      - alertname: FoxingDrift
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, collection: news, signal: failures}
            exp_annotations: {summary: The latest pages of news are much worse (failures).}
      - alertname: FoxingPoorText
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, collection: news}
            exp_annotations: {summary: The engine's confidence in news is only 50%.}
