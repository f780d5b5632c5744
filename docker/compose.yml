# Two replicas behind HAProxy, and Prometheus. See docs/deployment.md.
name: glitchwatch
services:
  replica:
    image: glitchwatch:cpu
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command:
      - serve
      - --models=/models
      - --listen=0.0.0.0:50051
      - --token-file=/run/secrets/tokens
      # HAProxy ends TLS, and only this project's network lies behind it.
      - --allow-token-without-tls
      - --metrics=0.0.0.0:9464
      - --allow-open-metrics
      - --threads=4
    deploy:
      replicas: 2
    healthcheck:
      test: [CMD, glitchwatch, health]
    read_only: true
    restart: unless-stopped
    stop_grace_period: 15s
    secrets: [tokens]
    volumes:
      - ./models:/models:ro

  balancer:
    image: haproxy:2.8
    depends_on: [replica]
    restart: unless-stopped
    ports:
      - ${GLITCHWATCH_PUBLISH:-127.0.0.1}:50051:50051
    environment:
      CERTIFICATE: /run/secrets/certificate
    secrets: [certificate]
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro

secrets:
  tokens:
    file: ./tokens
  certificate:
    file: ./server.pem
