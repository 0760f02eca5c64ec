"""Edits to an agent's text. These functions do no I/O, and run in the worker process."""
