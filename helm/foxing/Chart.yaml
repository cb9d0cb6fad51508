apiVersion: v2
name: foxing
description: Foxing's services, on your own Kafka, PostgreSQL and S3.
type: application
version: 0.1.0
appVersion: 0.1.0
