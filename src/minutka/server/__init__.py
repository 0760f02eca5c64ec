"""The service that `minutka serve` runs: the HTTP and WebSocket API, sign-in and background jobs."""
