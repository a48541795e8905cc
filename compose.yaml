# The deployed shape on one machine. docs/deploying.md says what goes into .env.
name: cardioweb

x-cardioweb: &cardioweb
  build: .
  restart: unless-stopped
  networks: [inside, outside] # outside, to send email
  depends_on:
    database: { condition: service_healthy }
    redis: { condition: service_healthy }
    files: { condition: service_healthy }
  env_file: .env # for any other setting
  environment:
    CARDIOWEB_URL: https://${DOMAIN:?Set DOMAIN in .env}
    CARDIOWEB_SECRET_KEY: ${CARDIOWEB_SECRET_KEY:?Set CARDIOWEB_SECRET_KEY in .env}
    CARDIOWEB_S3_BUCKET: cardioweb
    DATABASE_URL: postgres://cardioweb:${STORAGE_PASSWORD:?Set STORAGE_PASSWORD in .env}@database:5432/cardioweb
    REDIS_URL: redis://redis:6379/0
    AWS_ENDPOINT_URL: http://files:8333
    AWS_ACCESS_KEY_ID: cardioweb
    AWS_SECRET_ACCESS_KEY: ${STORAGE_PASSWORD}

x-service: &service
  restart: unless-stopped
  networks: [inside]

x-often: &often
  interval: 5s
  retries: 24

services:
  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from ${DOMAIN} --to web:8000
    restart: unless-stopped
    networks: [outside]
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]
    logging: { driver: none } # its error lines quote addresses, which can hold a name or a reset key

  web:
    <<: *cardioweb
    command: serve --only web --host 0.0.0.0
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

  forms:
    <<: *cardioweb
    command: serve --only forms

  scans:
    <<: *cardioweb
    command: serve --only scans

  database:
    <<: *service
    image: postgres:17
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse # or errors quote rows
    environment:
      POSTGRES_USER: cardioweb
      POSTGRES_PASSWORD: ${STORAGE_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      <<: *often
      test: pg_isready --host 127.0.0.1 --username cardioweb

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, ""] # the database is the record of every job
    healthcheck:
      <<: *often
      test: redis-cli ping

  files:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    # A deleted scan stays until its volume is compacted. `mini` ignores the threshold, whose default is 30%.
    command: server -dir=/data -s3 -volume.max=0 -master.volumeSizeLimitMB=128 -master.garbageThreshold=0.000000001
    environment:
      AWS_ACCESS_KEY_ID: cardioweb
      AWS_SECRET_ACCESS_KEY: ${STORAGE_PASSWORD}
    volumes: [files:/data]
    healthcheck:
      <<: *often
      test: wget --quiet --output-document /dev/null http://127.0.0.1:8333/healthz

networks:
  inside: { internal: true }
  outside: {}

volumes:
  certificates:
  database:
  files:
