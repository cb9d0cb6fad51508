{{- define "foxing.name" -}}
{{ ternary .Release.Name (printf "%s-foxing" .Release.Name) (contains "foxing" .Release.Name) | trunc 36 | trimSuffix "-" }}
{{- end }}

{{- define "foxing.secretName" -}}
{{ .Values.existingSecret | default (include "foxing.name" .) }}
{{- end }}

{{- define "foxing.selector" -}}
app.kubernetes.io/name: foxing
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "foxing.labels" -}}
{{ include "foxing.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Every enabled service and feed, with its defaults, its whole command and its topic. */}}
{{- define "foxing.workers" -}}
{{- $workers := dict }}
{{- range $name, $own := .Values.services }}
  {{- $_ := set $workers $name (mergeOverwrite (deepCopy $.Values.defaults) (deepCopy $own)) }}
{{- end }}
{{- range $name, $own := .Values.feeds }}
  {{- $ingest := mergeOverwrite (deepCopy $.Values.defaults) (deepCopy (pick $.Values.services.ingest "serve" "resources")) }}
  {{- $_ := set $workers (printf "feed-%s" $name) (mergeOverwrite $ingest (deepCopy $own)) }}
{{- end }}
{{- $enabled := dict }}
{{- range $name, $worker := $workers }}
  {{- if $worker.enabled }}
    {{- $command := list "serve" $worker.serve }}
    {{- $topic := printf "%s.%s" $.Values.settings.topic_prefix $worker.serve }}
    {{- if eq $worker.serve "recognize" }}
      {{- $command = append $command (printf "--engine=%s" $worker.engine) }}
      {{- with $worker.queue }}{{ $command = append $command (printf "--as=%s" .) }}{{ end }}
      {{- $topic = printf "%s.%s" $topic ($worker.queue | default $worker.engine) }}
    {{- end }}
    {{- if eq $worker.serve "extract" }}
      {{- with $worker.kb }}{{ $command = append $command (printf "--kb=%s" .) }}{{ end }}
      {{- with $worker.queue }}
        {{- $command = append $command (printf "--as=%s" .) }}
        {{- $topic = printf "%s.%s" $topic . }}
      {{- end }}
    {{- end }}
    {{- if $worker.location }}
      {{- $all := ternary "text,entities,links,events" "text,entities,events" (ne (dig "extract" "kb" "" $.Values.services) "") }}
      {{- $steps := $worker.steps | default (ternary $all "text" (dig "extract" "enabled" (hasKey $.Values.services "extract") $.Values.services)) }}
      {{- $command = concat $command (list (printf "--feed=%s" $worker.location) (printf "--collection=%s" ($worker.collection | default (trimPrefix "feed-" $name))) (printf "--steps=%s" $steps)) }}
    {{- end }}
    {{- $alone := or (eq $worker.serve "monitor") (hasKey $worker "location") }}
    {{- $scaled := and $worker.autoscaling.enabled (not $alone) }}
    {{- $most := ternary $worker.autoscaling.maxReplicas $worker.replicas $scaled }}
    {{- if and (not $alone) (gt (int $most) (int $.Values.settings.partitions)) }}
      {{- fail (printf "%s could have %d replicas, but only settings.partitions (%d) of them would get work." $name (int $most) (int $.Values.settings.partitions)) }}
    {{- end }}
    {{- if and $scaled (gt (int $worker.autoscaling.minReplicas) (int $most)) }}
      {{- fail (printf "%s has minReplicas above maxReplicas." $name) }}
    {{- end }}
    {{- $_ := set $enabled $name (mergeOverwrite $worker (dict "command" (concat $command $worker.args) "topic" $topic "alone" $alone "scaled" $scaled)) }}
  {{- end }}
{{- end }}
{{- toYaml $enabled }}
{{- end }}

{{/* A pod's spec, up to the end of its one container. Takes a list: the root and a worker. */}}
{{- define "foxing.pod" -}}
{{- $root := index . 0 }}
{{- $worker := index . 1 }}
{{- $values := $root.Values -}}
serviceAccountName: {{ include "foxing.name" $root }}
automountServiceAccountToken: false
# Their FOXING_* variables could be taken for settings.
enableServiceLinks: false
# Time to finish the item in hand.
terminationGracePeriodSeconds: {{ add (int $values.settings.timeout) 60 }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
nodeSelector: {{ toJson $worker.nodeSelector }}
tolerations: {{ toJson $worker.tolerations }}
affinity: {{ toJson $worker.affinity }}
volumes:
  - {name: scratch, emptyDir: {sizeLimit: {{ $worker.scratchSize }}}}
  {{- with $values.tls.grpcSecret }}
  - {name: grpc-tls, secret: {secretName: {{ quote . }}}}
  {{- end }}
  {{- with $values.tls.kafkaSecret }}
  - {name: kafka-tls, secret: {secretName: {{ quote . }}}}
  {{- end }}
  {{- range $worker.volumes }}
  - {{ toJson . }}
  {{- end }}
containers:
  - name: foxing
    image: "{{ $values.image.prefix }}{{ $worker.image }}:{{ $values.image.tag | default $root.Chart.AppVersion }}"
    imagePullPolicy: {{ $values.image.pullPolicy }}
    args: {{ toJson $worker.command }}
    envFrom:
      - configMapRef: {name: {{ include "foxing.name" $root }}}
      - secretRef: {name: {{ include "foxing.secretName" $root | quote }}}
    resources: {{ toJson $worker.resources }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
    volumeMounts:
      - {name: scratch, mountPath: /tmp}
      {{- if $values.tls.grpcSecret }}
      - {name: grpc-tls, mountPath: /etc/foxing/grpc, readOnly: true}
      {{- end }}
      {{- if $values.tls.kafkaSecret }}
      - {name: kafka-tls, mountPath: /etc/foxing/kafka, readOnly: true}
      {{- end }}
      {{- range $worker.volumeMounts }}
      - {{ toJson . }}
      {{- end }}
{{- end }}
