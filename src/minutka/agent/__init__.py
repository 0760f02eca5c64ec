"""The agent file: its definition, templates, paths, checks and plan. No I/O but reading the file."""
