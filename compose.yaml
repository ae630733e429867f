# Footnote with Postgres and SearXNG. Put POSTGRES_PASSWORD and SEARXNG_SECRET in .env, each from `openssl rand -hex 32`.
name: footnote

services:
  footnote:
    build: .
    init: true
    stop_grace_period: 20s
    restart: unless-stopped
    env_file: .env
    environment:
      DATABASE_URL: postgres://footnote:${POSTGRES_PASSWORD:?put it in .env}@postgres:5432/footnote?sslmode=disable
      FOOTNOTE_HOST_MACHINE: host.docker.internal
      SEARXNG_URL: http://searxng:8080
      PORT: "3000"
      FOOTNOTE_HOST: 0.0.0.0
      FOOTNOTE_DATA_DIR: /data
      # The port is published to this machine alone. Before publishing it more widely, turn on accounts.
      FOOTNOTE_ALLOW_NETWORK: anyone-can-open-every-profile
    extra_hosts:
      - host.docker.internal:host-gateway
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    volumes:
      - data:/data
      - cache:/cache
    depends_on:
      postgres:
        condition: service_healthy
      searxng:
        condition: service_started

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: footnote
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "footnote"]
      interval: 3s
      retries: 20

  searxng:
    image: searxng/searxng:latest
    restart: unless-stopped
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?put it in .env}
    configs:
      - source: searxng
        target: /etc/searxng/settings.yml

configs:
  searxng:
    content: |
      use_default_settings: true
      server:
        limiter: false
      search:
        formats: [html, json]

volumes:
  data:
  cache:
  postgres:
