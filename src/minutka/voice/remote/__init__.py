"""Speech services reached over HTTP."""
