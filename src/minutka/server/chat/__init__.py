"""An agent as an OpenAI-compatible model: a request that holds a whole history becomes one turn."""
