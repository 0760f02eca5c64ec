"""Voice on the server: phone lines, the browser's socket and recordings."""
