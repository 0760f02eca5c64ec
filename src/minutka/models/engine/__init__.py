"""The embedded engine. Only its own process imports this package, which needs the extra `local`."""
