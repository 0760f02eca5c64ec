FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml uv.lock README.md LICENSE ./
COPY src src
RUN UV_PROJECT_ENVIRONMENT=/opt/minutka uv sync --locked --no-dev --no-editable --extra server --extra local

FROM python:3.12-slim
RUN useradd --create-home --home-dir /data minutka
COPY --from=build /opt/minutka /opt/minutka
ENV PATH=/opt/minutka/bin:$PATH MINUTKA_DATA=/data
USER minutka
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["minutka"]
CMD ["serve", "--host", "0.0.0.0"]
