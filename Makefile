# uv builds the environment. If it is not installed, a private copy goes into .tools.
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --locked --all-extras

.PHONY: demo test lint bench faults schema

demo: $(UV)
	$(RUN) minutka demo

# Most tests wait on servers, so they run beside the models, which keep the cores busy.
test: $(UV)
	$(RUN) pytest --numprocesses 3 --dist loadgroup --durations 10

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

bench: $(UV)
	for name in core server voice console peers; do $(RUN) python -m benchmarks.$$name || exit; done
	for flag in --postgres --replicas; do $(RUN) python -m benchmarks.server $$flag || exit; done

faults: $(UV)
	FAULT_CALLS=10000 FUZZ_ROUNDS=20000 $(RUN) pytest -s --timeout 0 tests/faults

schema: $(UV)
	$(RUN) minutka schema > docs/agent.schema.json

.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
