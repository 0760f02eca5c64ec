"""Telephone lines: SIP, and Asterisk's AudioSocket."""
