# PostgreSQL and three equal nodes behind nginx, on http://localhost:8080/terrain/. From the
# repository's root, with TERRAIND_TOKEN and POSTGRES_PASSWORD set as docs/scaling.md says:
#     docker compose -f docker/compose.scale.yaml up -d
name: terraind-scale

x-node: &node
  extends: {file: node.yaml, service: node}
  environment:
    TERRAIND_PUBLIC_URL: ${TERRAIND_PUBLIC_URL:-http://localhost:${PORT:-8080}/terrain}
    TERRAIND_TOKEN: ${TERRAIND_TOKEN:?set it to a long secret, which all nodes share}
    TERRAIND_DATABASE: postgresql://terraind@postgresql/terraind
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it to another long secret}
  depends_on: {postgresql: {condition: service_healthy}}

# nginx looks its servers up once, so it must start again when one of them is replaced.
x-awaited: &awaited {condition: service_healthy, restart: true}

services:
  node-1: {<<: *node, volumes: ["node-1:/data"]}
  node-2: {<<: *node, volumes: ["node-2:/data"]}
  node-3: {<<: *node, volumes: ["node-3:/data"]}

  postgresql:
    image: postgres:15
    environment:
      POSTGRES_USER: terraind
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to another long secret}
    # Over TCP, as the server that sets up a new volume listens only on a socket.
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, terraind], interval: 2s, retries: 30}
    restart: unless-stopped
    logging: {driver: local}
    volumes: ["postgresql:/var/lib/postgresql/data"]

  nginx:
    image: nginx:stable
    entrypoint: [nginx, -e, stderr]
    user: nginx
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits: {nofile: 16384}
    restart: unless-stopped
    logging: {driver: local}
    tmpfs: ["/tmp:mode=1777,size=256m"]
    ports: ["${PORT:-8080}:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on: {node-1: *awaited, node-2: *awaited, node-3: *awaited}

# The saved worlds are in the first. The others hold only caches.
volumes:
  postgresql:
  node-1:
  node-2:
  node-3:
