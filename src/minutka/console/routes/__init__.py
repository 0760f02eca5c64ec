"""What the console's pages ask the server for."""
