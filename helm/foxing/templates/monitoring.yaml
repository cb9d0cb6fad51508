{{- $labels := merge (include "foxing.labels" . | fromYaml) .Values.monitoring.labels }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "foxing.name" . }}
  labels: {{ toJson $labels }}
spec:
  # The alerts and the dashboard select on job="foxing".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "foxing.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: 15s
      authorization:
        credentials: {name: {{ include "foxing.secretName" . | quote }}, key: FOXING_TOKEN}
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "foxing.name" . }}
  labels: {{ toJson $labels }}
spec: {{- .Files.Get "files/alerts.yml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "foxing.name" . }}-dashboard
  labels: {{ toJson (merge (dict "grafana_dashboard" "1") $labels) }}
data:
  foxing.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
