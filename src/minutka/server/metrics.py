"""Prometheus metrics of this process."""

from prometheus_client import Counter, Gauge, Histogram

from minutka.dialog.events import Ended, Event, ModelAsked, ResponseRead

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30)

HTTP = Counter("minutka_http_responses", "Responses of the API", ["status"])
WAIT = Histogram("minutka_wait_seconds", "From the caller's message to the first word", ["agent"], buckets=_SECONDS)
REQUESTS = Histogram("minutka_request_seconds", "Agents' requests", ["agent", "request", "ok"], buckets=_SECONDS)
MODEL = Histogram("minutka_model_seconds", "Passes of the model", ["ok"], buckets=_SECONDS)
ENDINGS = Counter("minutka_endings", "Conversations that ended", ["agent", "reason"])
OPEN = Gauge("minutka_open_conversations", "Conversations that have not ended, on all replicas")
TASKS = Gauge("minutka_tasks", "asyncio tasks; at rest a steady dozen or so")
DELIVERIES = Gauge("minutka_deliveries", "on_end requests that have not arrived, on all replicas", ["status"])


def observe(agent: str, event: Event) -> None:
    if isinstance(event, ResponseRead) and not event.reused:
        REQUESTS.labels(agent, event.name, event.ok).observe(event.seconds)
    elif isinstance(event, ModelAsked):
        MODEL.labels(event.error is None).observe(event.seconds)
    elif isinstance(event, Ended):
        ENDINGS.labels(agent, event.reason).inc()
