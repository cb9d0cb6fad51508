global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: foxing
    authorization:
      credentials_file: /run/secrets/foxing-token
    # Compose answers a service's name with the address of each of its replicas.
    dns_sd_configs:
      - names:
          [ingest, degrade, recognize, recognize-gpu, correct, align, extract, score, results, monitor]
        type: A
        port: 9464
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
