"""Build a request from its template, send it, and read the response."""
