# This file has never been run. docs/deployment.md describes it.
x-studio: &studio
  build: .
  init: true
  restart: unless-stopped
  env_file: [{ path: .env, required: false }] # Any other setting or limit.
  environment:
    STUDIO_DATA: /data
    DATABASE_URL: postgres://studio:${POSTGRES_PASSWORD:?Set it in .env}@database/studio
    BROKER_URL: redis://broker/0
    STUDIO_SECRET_KEY: ${STUDIO_SECRET_KEY:?Set it in .env}
    STUDIO_URL: ${STUDIO_URL:-}
    STUDIO_ALLOW_PRIVATE: ${STUDIO_ALLOW_PRIVATE:-}
    STUDIO_FETCH_CONTACT: ${STUDIO_FETCH_CONTACT:-}
    STUDIO_PROXY: "*" # The port is published on loopback alone, where the proxy is.
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }

services:
  web:
    <<: *studio
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *studio
    command: [worker]

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: studio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, studio]
      interval: 2s
      retries: 30

  broker:
    image: redis:7
    restart: unless-stopped

volumes:
  database:
