"""The interface's way to the service, the history and its own saved state."""
