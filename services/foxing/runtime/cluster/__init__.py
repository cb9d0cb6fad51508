"""The Kafka and gRPC hosts. Importing anything here needs the `cluster` extra."""
