# Values that turn on every part of the chart.
image:
  prefix: library/
  pullSecrets: [{name: pull}]
settings:
  kafka: broker-0.kafka:9093,broker-1.kafka:9093
  kafka_security: SASL_SSL
  kafka_sasl_mechanism: SCRAM-SHA-512
  blobs: s3://library/foxing
  topic_prefix: library
  partitions: 48
  max_backlog: 1000000
  retention_days: 0.5
secrets:
  FOXING_TOKEN: "a token: with #odd 'characters'"
  FOXING_DATABASE: postgresql://foxing:secret@db/foxing
  FOXING_KAFKA_USER: foxing
  FOXING_KAFKA_PASSWORD: secret
env: {AWS_REGION: eu-west-1}
tls: {grpcSecret: grpc, kafkaSecret: brokers, kafkaClientCertificate: true}
defaults:
  autoscaling: {enabled: true}
services:
  recognize:
    autoscaling: {maxReplicas: 48}
  recognize-gpu:
    enabled: true
    queue: gpu
    autoscaling: {minReplicas: 0, maxReplicas: 2}
  recognize-kraken: {serve: recognize, engine: kraken, image: foxing-kraken}
  degrade: {enabled: true}
  correct: {enabled: true}
  extract:
    # The test parses each command, and --kb must name a file that exists.
    kb: /dev/null
  extract-letters: {serve: extract, queue: letters}
  score:
    replicas: 0
    autoscaling: {enabled: false}
feeds:
  newspapers: {location: "s3://scans/news", args: [--lang=de, --correct]}
  hot-folder:
    location: /inbox
    collection: "Books: 1890, 1891"
    steps: text
    volumes: [{name: inbox, persistentVolumeClaim: {claimName: inbox}}]
    volumeMounts: [{name: inbox, mountPath: /inbox, readOnly: true}]
monitoring: {serviceMonitor: true, alerts: true, dashboard: true, labels: {release: prometheus}}
