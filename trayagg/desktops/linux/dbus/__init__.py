"""The connection to a bus."""
