services:
  minutka:
    build: .
    restart: unless-stopped
    stop_grace_period: 110s
    ports: ["127.0.0.1:8000:8000"]
    env_file: .env
    environment:
      MINUTKA_DATABASE_URL: postgresql://minutka:${POSTGRES_PASSWORD:?set it in .env}@database/minutka
      MINUTKA_ENCRYPTION_KEY: ${MINUTKA_ENCRYPTION_KEY:?set it in .env}
    volumes: [data:/data]
    depends_on:
      database: {condition: service_healthy}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: minutka
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=minutka]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
