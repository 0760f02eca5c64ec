"""The same order-status call on Minutka, Pipecat and LiveKit Agents: `python -m benchmarks.peers`."""
