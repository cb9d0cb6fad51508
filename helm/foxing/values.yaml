# See docs/operations.md. `settings.kafka`, `settings.blobs` and the secrets must be given.

image:
  # Where you pushed the images, such as "registry.example.org/library/".
  prefix: ""
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The settings of docs/cluster.md, by their names in the TOML file.
settings:
  kafka: ""
  blobs: ""
  topic_prefix: foxing
  partitions: 12
  timeout: 300

# The name of a Secret whose keys are variables: FOXING_TOKEN and FOXING_DATABASE, and as needed
# AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, FOXING_KAFKA_USER and FOXING_KAFKA_PASSWORD.
existingSecret: ""
# Or the same keys here, from which the chart makes the Secret.
secrets: {}

# Further variables that are no secret, such as AWS_REGION.
env: {}

tls:
  # A kubernetes.io/tls Secret with which every service serves gRPC.
  grpcSecret: ""
  # A Secret whose ca.crt vouches for the brokers.
  kafkaSecret: ""
  # That Secret also holds tls.crt and tls.key, to show to the brokers.
  kafkaClientCertificate: false

serviceAccount:
  annotations: {}

# What a service or feed has unless it says otherwise. A worker uses one core.
defaults:
  enabled: true
  image: foxing
  replicas: 1
  args: []
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  # For downloads and models.
  scratchSize: 20Gi
  nodeSelector: {}
  tolerations: []
  affinity: {}
  volumes: []
  volumeMounts: []
  # Needs KEDA.
  autoscaling:
    enabled: false
    minReplicas: 1
    maxReplicas: 12
    # Waiting items for each replica.
    lagThreshold: 100

# A Deployment each. Add one with `serve: recognize` for each further engine.
services:
  ingest:
    serve: ingest
    resources:
      limits: {memory: 4Gi}
  # For `foxing study --cluster`.
  degrade:
    enabled: false
    serve: degrade
  recognize:
    serve: recognize
    engine: default
    args: [--device=cpu]
    replicas: 2
    resources:
      requests: {cpu: 1, memory: 1Gi}
      limits: {memory: 3Gi}
  # It shares the default engine's queue. With `queue: gpu` it has its own, for --engine gpu.
  recognize-gpu:
    enabled: false
    serve: recognize
    engine: default
    image: foxing-cuda
    args: [--device=cuda]
    resources:
      requests: {cpu: 1, memory: 3Gi}
      limits: {memory: 6Gi, nvidia.com/gpu: 1}
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  # For what is submitted or fed with --correct.
  correct:
    enabled: false
    serve: correct
    resources:
      requests: {cpu: 1, memory: 512Mi}
  align:
    serve: align
  extract:
    serve: extract
    # A knowledge base, on a volume of this service's. With one, feeds also ask for links.
    kb: ""
    resources:
      requests: {cpu: 1, memory: 512Mi}
      limits: {memory: 2Gi}
  score:
    serve: score
  results:
    serve: results
  monitor:
    serve: monitor

# Each is one more ingest worker that also watches a location:
#   newspapers:
#     location: s3://scans/newspapers
#     collection: newspapers
#     args: [--lang=de]
feeds: {}

prune:
  enabled: true
  schedule: "17 3 * * *"

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # What your Prometheus selects on, such as `release: prometheus`.
  labels: {}
