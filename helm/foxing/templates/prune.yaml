{{- if .Values.prune.enabled }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "foxing.name" . }}-prune
  labels: {{- include "foxing.labels" . | nindent 4 }}
spec:
  schedule: {{ quote .Values.prune.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        metadata:
          labels: {{- include "foxing.labels" . | nindent 12 }}
        spec:
          restartPolicy: OnFailure
          {{- include "foxing.pod" (list . (set (deepCopy .Values.defaults) "command" (list "prune"))) | nindent 10 }}
{{- end }}
