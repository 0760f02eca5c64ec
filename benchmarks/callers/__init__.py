"""How well the configured model understands scripted callers. The dialogues are model-written."""
