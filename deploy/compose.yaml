# A world, its standby, their store, and monitoring. See docs/deployment.md.
name: waystone

x-node: &node
  image: waystone:${WAYSTONE_TAG:-latest}
  build:
    context: ..
    dockerfile: Containerfile
  # The image is built here or loaded by the workflow. A registry's image of this name is not ours.
  pull_policy: never
  # Whichever node finds the world free serves it, and the other stands by.
  entrypoint:
    - net-server
    - --listen=0.0.0.0:7777
    - --metrics=0.0.0.0:9777
    - --store=postgres://waystone@postgres/waystone
    - --key=/var/lib/waystone-key/server.key
    - --world=${WAYSTONE_WORLD:-main}
    - --lease-seconds=${WAYSTONE_LEASE_SECONDS:-5}
    - --retain-mb=${WAYSTONE_RETAIN_MB:-4000}
    - --mirror
    - --standby
  environment:
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose one in deploy/.env}
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  world:
    <<: *node
    command: ["--advertise=${WAYSTONE_HOST:?give the name that players dial in deploy/.env}:7777"]
    ports: ["7777:7777/udp", "127.0.0.1:9777:9777"]
    volumes: ["world:/var/lib/waystone", "key:/var/lib/waystone-key"]

  standby:
    <<: *node
    command: ["--advertise=${WAYSTONE_HOST}:7778"]
    ports: ["7778:7777/udp", "127.0.0.1:9778:9777"]
    volumes: ["standby:/var/lib/waystone", "key:/var/lib/waystone-key"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: waystone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      # Over TCP, since the server that sets a new database up listens only on a Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=waystone]
      interval: 2s
      start_period: 60s
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose one in deploy/.env}
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/waystone.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/waystone.yml:ro
      - ./grafana.json:/etc/grafana/dashboards/waystone.json:ro
      - grafana:/var/lib/grafana

volumes:
  world:
  standby:
  key:
  postgres:
  prometheus:
  grafana:
