# docs/operations.md says what to do about each alert.
groups:
  - name: foxing-services
    rules:
      - alert: FoxingServiceMissing
        expr: >-
          absent(foxing_lag{stage="ingest"})
          or absent(foxing_lag{stage="results"})
          or absent(foxing_lag{stage="monitor"})
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.stage }} service is running."

      - alert: FoxingWorkerUnwell
        expr: up{job="foxing"} == 0 or foxing_ready == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} at {{ $labels.instance }} is down or not ready."

      - alert: FoxingWorkerRestarting
        expr: changes(process_start_time_seconds{job="foxing"}[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} at {{ $labels.instance }} keeps restarting."

  - name: foxing-flow
    rules:
      - alert: FoxingStalled
        expr: >-
          sum(max by (engine) (foxing_waiting_items)) > 0
          unless sum(increase(foxing_items_total{stage="results"}[5m])) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} items wait, and none is being finished."

      - alert: FoxingEngineHasNoWorker
        expr: >-
          max by (engine) (foxing_waiting_items{engine!=""}) > 0
          unless on (engine)
          label_replace(foxing_lag{stage="recognize"}, "engine", "$1", "variant", "(.*)")
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} items wait for the engine {{ $labels.engine }}, which has no worker."

      - alert: FoxingBacklog
        expr: sum by (stage, variant) (foxing_lag) > 2000
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} has {{ $value }} items in its queue."

      - alert: FoxingItemsLate
        expr: >-
          histogram_quantile(0.95,
            sum by (le) (rate(foxing_item_age_seconds_bucket{stage="results"}[30m]))
          ) > 12 * 3600
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Items take over 12 hours from submission to result.

  - name: foxing-results
    rules:
      - alert: FoxingFailureRate
        expr: >-
          sum by (stage, variant) (increase(foxing_failures_total[15m])) >= 10
          and sum by (stage, variant) (increase(foxing_failures_total[15m]))
          / sum by (stage, variant) (increase(foxing_items_total[15m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of items fail in {{ $labels.stage }}."

      - alert: FoxingItemsSetAside
        expr: >-
          sum by (stage, variant, cause) (increase(foxing_failures_total{cause!="bad_input"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} gave up on an item that may be sound ({{ $labels.cause }})."

      - alert: FoxingDrift
        expr: max by (collection, engine, signal) (foxing_drift) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The latest pages of {{ $labels.collection }} are much worse ({{ $labels.signal }})."

      - alert: FoxingPoorText
        expr: >-
          max by (collection, engine) (foxing_window_confidence{window="1h"}) < 0.7
          and max by (collection, engine) (foxing_window_items{window="1h"}) >= 40
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            The engine's confidence in {{ $labels.collection }} is only
            {{ $value | humanizePercentage }}.
