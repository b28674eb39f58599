# One server, on http://localhost:8080. From the repository's root:
#     docker compose -f docker/compose.yaml up -d
name: terraind

services:
  terraind:
    extends: {file: node.yaml, service: node}
    ports: ["${PORT:-8080}:8080"]
    volumes: ["data:/data"]

volumes:
  data:
