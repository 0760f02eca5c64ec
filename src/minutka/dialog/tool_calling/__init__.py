"""Model mode: a capable model leads, through native tool calls."""
