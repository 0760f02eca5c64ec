"""The web console: pages for building, trying and watching agents."""
