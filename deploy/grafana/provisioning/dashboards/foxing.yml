apiVersion: 1
providers:
  - name: foxing
    type: file
    options:
      path: /etc/grafana/dashboards
