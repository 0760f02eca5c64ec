"""Reads an instruction's numbered list as a program of a few moves, by rules and with no model."""
