{{- $settings := .Values.settings }}
{{- $security := $settings.kafka_security | default "PLAINTEXT" }}
{{- $sasl := hasPrefix "SASL" $security }}
{{- $authenticates := or $sasl .Values.tls.kafkaSecret }}
{{- $any := false }}
{{- range $name, $worker := include "foxing.workers" . | fromYaml }}
{{- if $worker.scaled }}
{{- $any = true }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "foxing.name" $ }}-{{ $name }}
  labels: {{- include "foxing.labels" $ | nindent 4 }}
spec:
  scaleTargetRef:
    name: {{ include "foxing.name" $ }}-{{ $name }}
  minReplicaCount: {{ $worker.autoscaling.minReplicas }}
  maxReplicaCount: {{ $worker.autoscaling.maxReplicas }}
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: {{ quote $settings.kafka }}
        topic: {{ quote $worker.topic }}
        consumerGroup: {{ quote $worker.topic }}
        lagThreshold: {{ int $worker.autoscaling.lagThreshold | quote }}
        offsetResetPolicy: earliest
        {{- if hasSuffix "SSL" $security }}
        tls: enable
        {{- end }}
        {{- if $sasl }}
        sasl: {{ get (dict "PLAIN" "plaintext" "SCRAM-SHA-256" "scram_sha256" "SCRAM-SHA-512" "scram_sha512") ($settings.kafka_sasl_mechanism | default "PLAIN") }}
        {{- end }}
      {{- if $authenticates }}
      authenticationRef:
        name: {{ include "foxing.name" $ }}
      {{- end }}
{{- end }}
{{- end }}
{{- if and $any $authenticates }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: {{ include "foxing.name" . }}
  labels: {{- include "foxing.labels" . | nindent 4 }}
spec:
  secretTargetRef:
    {{- if $sasl }}
    - {parameter: username, name: {{ include "foxing.secretName" . | quote }}, key: FOXING_KAFKA_USER}
    - {parameter: password, name: {{ include "foxing.secretName" . | quote }}, key: FOXING_KAFKA_PASSWORD}
    {{- end }}
    {{- with .Values.tls.kafkaSecret }}
    - {parameter: ca, name: {{ quote . }}, key: ca.crt}
    {{- if $.Values.tls.kafkaClientCertificate }}
    - {parameter: cert, name: {{ quote . }}, key: tls.crt}
    - {parameter: key, name: {{ quote . }}, key: tls.key}
    {{- end }}
    {{- end }}
{{- end }}
