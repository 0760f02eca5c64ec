"""The conversation: one runtime, the two modes that drive it, and its events."""
