# What every terraind container shares. The compose files beside this one extend it.
services:
  node:
    build: {context: .., dockerfile: docker/Dockerfile}
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits: {nofile: 16384}
    restart: unless-stopped
    logging: {driver: local} # It rotates, which the default does not.

    # Those without a value come from the shell, if it has them.
    environment:
      TERRAIND_TOKEN:
      TERRAIND_DATABASE:
      TERRAIND_PUBLIC_URL:
      TERRAIND_CACHE_SIZE:
      TERRAIND_MEMORY_CACHE:
      TERRAIND_THREADS:
      TERRAIND_ACCESS_LOG:
