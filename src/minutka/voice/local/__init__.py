"""Whisper and Piper on this machine, each in a process of its own."""
