# Foxing on one machine. See docs/operations.md.
#
#   deploy/prepare-compose && docker compose up -d --build
#   cp examples/pages/* inbox/
#   docker compose run --rm cli status
name: foxing

x-server: &server
  restart: unless-stopped
  logging:
    driver: local

x-settings: &settings
  FOXING_KAFKA: kafka:9092
  FOXING_DATABASE: postgresql://foxing:${POSTGRES_PASSWORD:?run deploy/prepare-compose}@postgres:5432/foxing
  FOXING_BLOBS: s3://foxing/blobs
  FOXING_S3_ENDPOINT: http://s3:8333
  AWS_ACCESS_KEY_ID: foxing
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run deploy/prepare-compose}
  AWS_REGION: us-east-1
  FOXING_BIND: 0.0.0.0
  FOXING_GRPC_PORT: 50051
  FOXING_METRICS_PORT: 9464
  FOXING_TOKEN: ${FOXING_TOKEN:?run deploy/prepare-compose}
  FOXING_ALLOWED_HOSTS: ${FOXING_ALLOWED_HOSTS:-}

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile

x-foxing: &foxing
  <<: *server
  build: *build
  environment: *settings
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: [/tmp]
  # Time to finish the item in hand: FOXING_TIMEOUT and a minute.
  stop_grace_period: 6m
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
    s3: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - from urllib.request import urlopen; urlopen("http://127.0.0.1:9464/readyz", timeout=5)
    interval: 15s
    start_period: 10m

services:
  ingest:
    <<: *foxing
    command:
      - serve
      - ingest
      - --feed=/inbox
      - --truth=/inbox
      - --collection=${FOXING_COLLECTION:-default}
      - --lang=${FOXING_LANG:-}
      - --steps=${FOXING_STEPS:-text,entities,events}${FOXING_KB:+,links}
    environment:
      <<: *settings
      FOXING_CORRECT: ${FOXING_CORRECT:-false}
    volumes: [/tmp, "${INBOX:-./inbox}:/inbox:ro"]
    ports: ["127.0.0.1:50051:50051"]

  # For `foxing study --cluster`.
  degrade:
    <<: *foxing
    profiles: [study]
    command: [serve, degrade]

  recognize:
    <<: *foxing
    command: [serve, recognize, --engine=default, --device=cpu]
    scale: ${RECOGNIZE_WORKERS:-1}

  recognize-gpu:
    <<: *foxing
    profiles: [gpu]
    build: {<<: *build, target: cuda}
    command: [serve, recognize, --engine=default, --device=cuda]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  correct:
    <<: *foxing
    profiles: [correct]
    command: [serve, correct]

  align:
    <<: *foxing
    command: [serve, align]

  extract:
    <<: *foxing
    command: [serve, extract]
    environment:
      <<: *settings
      FOXING_KB: ${FOXING_KB:-}
    volumes: [/tmp, "${MODELS:-./models}:/models:ro"]
    scale: ${EXTRACT_WORKERS:-1}

  score:
    <<: *foxing
    command: [serve, score]

  results:
    <<: *foxing
    command: [serve, results]

  monitor:
    <<: *foxing
    command: [serve, monitor]

  # For `docker compose run`: status, submit, export, failed, prune, study.
  cli:
    <<: *foxing
    profiles: [cli]
    command: [status]
    restart: "no"
    healthcheck: {disable: true}

  kafka:
    <<: *server
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://0.0.0.0:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # As long as the topics keep items, so that a stopped stage finds its place again.
      KAFKA_OFFSETS_RETENTION_MINUTES: 43200
      # With one copy only the disk outlasts a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9092"]
      interval: 10s
      start_period: 2m

  postgres:
    <<: *server
    image: postgres:17
    environment:
      POSTGRES_USER: foxing
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/prepare-compose}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=foxing]
      interval: 10s
      start_period: 2m

  # The first upload creates the bucket. Only the S3 door, which asks for the keys, faces the network.
  s3:
    <<: *server
    image: chrislusf/seaweedfs:4.18
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=100000
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: foxing
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run deploy/prepare-compose}
    volumes: ["s3:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 10s
      start_period: 2m

  prometheus:
    <<: *server
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
      - --web.listen-address=0.0.0.0:9090
    secrets: [foxing-token]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    <<: *server
    image: grafana/grafana:12.2.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/prepare-compose}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/foxing.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

secrets:
  foxing-token:
    environment: FOXING_TOKEN

volumes:
  grafana:
  kafka:
  postgres:
  prometheus:
  s3:
