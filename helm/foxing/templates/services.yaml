{{- range $name, $worker := include "foxing.workers" . | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "foxing.name" $ }}-{{ $name }}
  labels:
    {{- include "foxing.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ quote $name }}
spec:
  {{- if $worker.alone }}
  replicas: {{ min 1 $worker.replicas }}
  strategy: {type: Recreate}
  {{- else }}
  {{- if not $worker.scaled }}
  replicas: {{ $worker.replicas }}
  {{- end }}
  {{- if hasKey $worker.resources.limits "nvidia.com/gpu" }}
  # There may be no spare GPU for a further pod.
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  {{- end }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "foxing.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ quote $name }}
  template:
    metadata:
      labels:
        {{- include "foxing.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ quote $name }}
      annotations:
        checksum/settings: {{ include (print $.Template.BasePath "/settings.yaml") $ | sha256sum | quote }}
    spec:
      {{- include "foxing.pod" (list $ $worker) | nindent 6 }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "foxing.name" $ }}-{{ $name }}
  labels:
    {{- include "foxing.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ quote $name }}
spec:
  selector:
    {{- include "foxing.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ quote $name }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9464, targetPort: metrics}
{{- end }}
