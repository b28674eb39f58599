# Three servers behind nginx, on http://localhost:8080/terrain/. From the repository's root:
#     docker compose -f docker/compose.scale.yaml up -d
name: terraind-scale

x-node: &node
  extends: {file: node.yaml, service: node}
  environment:
    TERRAIND_PUBLIC_URL: ${TERRAIND_PUBLIC_URL:-http://localhost:${PORT:-8080}/terrain}

# nginx looks its servers up once, so it must start again when one of them is replaced.
x-awaited: &awaited {condition: service_healthy, restart: true}

services:
  owner: {<<: *node, volumes: ["owner:/data"]}
  replica-1: {<<: *node, volumes: ["replica-1:/data"]}
  replica-2: {<<: *node, volumes: ["replica-2:/data"]}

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
    depends_on: {owner: *awaited, replica-1: *awaited, replica-2: *awaited}

volumes:
  owner:
  replica-1:
  replica-2:
