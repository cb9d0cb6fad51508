apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "foxing.name" . }}
  labels: {{- include "foxing.labels" . | nindent 4 }}
data:
  FOXING_BIND: 0.0.0.0
  FOXING_GRPC_PORT: "50051"
  FOXING_METRICS_PORT: "9464"
  XDG_CACHE_HOME: /tmp/cache
  {{- range $name, $value := .Values.settings }}
  {{- /* Through JSON, as Go would print a million as 1e+06. */}}
  FOXING_{{ upper $name }}: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
  {{- end }}
  {{- if .Values.tls.grpcSecret }}
  FOXING_TLS_CERT_FILE: /etc/foxing/grpc/tls.crt
  FOXING_TLS_KEY_FILE: /etc/foxing/grpc/tls.key
  {{- end }}
  {{- if .Values.tls.kafkaSecret }}
  FOXING_KAFKA_CA_FILE: /etc/foxing/kafka/ca.crt
  {{- if .Values.tls.kafkaClientCertificate }}
  FOXING_KAFKA_CERT_FILE: /etc/foxing/kafka/tls.crt
  FOXING_KAFKA_KEY_FILE: /etc/foxing/kafka/tls.key
  {{- end }}
  {{- end }}
  {{- range $name, $value := .Values.env }}
  {{ $name }}: {{ quote $value }}
  {{- end }}
{{- if not .Values.existingSecret }}
{{- if not (and .Values.secrets.FOXING_TOKEN .Values.secrets.FOXING_DATABASE) }}
{{- fail "Set existingSecret, or secrets.FOXING_TOKEN and secrets.FOXING_DATABASE." }}
{{- end }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "foxing.name" . }}
  labels: {{- include "foxing.labels" . | nindent 4 }}
data:
  {{- range $name, $value := .Values.secrets }}
  {{ $name }}: {{ b64enc $value | quote }}
  {{- end }}
{{- else if .Values.secrets }}
{{- fail "Set existingSecret or secrets, not both." }}
{{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "foxing.name" . }}
  labels: {{- include "foxing.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
