# ARK with PostgreSQL. Needs Docker Compose 2.24 or newer. In this folder:
#
#   (umask 077; echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env)
#   docker compose up --build --detach
#   docker compose logs ark            # shows the set-up link
#   docker compose exec ark ark doctor
#
# Any ARK_* setting can go into that .env too.
name: ark

services:
  ark:
    build: ..
    env_file:
      - path: .env
        required: false
    environment:
      ARK_HOST: 0.0.0.0
      ARK_PORT: "3000"
      ARK_DATABASE_URL: postgresql://ark@postgres/ark
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    ports:
      # For a proxy or tunnel on this host, which adds TLS and needs to pass only /webhook.
      - 127.0.0.1:3000:3000
    volumes:
      - data:/data # the credentials that the set-up page stores
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    init: true
    stop_grace_period: 45s # draining takes up to 35
    read_only: true
    tmpfs:
      - /tmp # large downloads pass through it
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

  postgres:
    image: postgres:17 # ARK needs 14 or newer
    environment:
      POSTGRES_USER: ark
      POSTGRES_DB: ark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it creates the database, a temporary server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ark]
      interval: 5s
      timeout: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  postgres:
