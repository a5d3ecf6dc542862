# Make a token first:  docker compose run --rm synaptide token create me --role admin
# One service on the embedded store:  docker compose up
# Two replicas on FalkorDB:           docker compose --profile team up replica-1 replica-2
name: synaptide

x-service: &service
  build: .
  restart: unless-stopped
  stop_grace_period: 2m

x-replica: &replica
  <<: *service
  profiles: [team]
  environment:
    SYNAPTIDE_STORE: falkor://falkordb:6379/brain
  depends_on:
    falkordb:
      condition: service_healthy

services:
  synaptide:
    <<: *service
    ports: ["127.0.0.1:7437:7437"]
    volumes: ["data:/data", "access:/access"]

  replica-1:
    <<: *replica
    ports: ["127.0.0.1:7441:7437"]
    volumes: ["replica-1:/data", "access:/access"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:7442:7437"]
    volumes: ["replica-2:/data", "access:/access"]

  falkordb:
    image: falkordb/falkordb-server:v4.22.1
    profiles: [team]
    restart: unless-stopped
    environment:
      # A write is acknowledged only once it is on disk.
      REDIS_ARGS: --appendonly yes --appendfsync always
      FALKORDB_ARGS: QUERY_MEM_CAPACITY 4294967296
    volumes: ["falkordb:/var/lib/falkordb/data"]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 60

volumes:
  access:
  data:
  falkordb:
  replica-1:
  replica-2:
