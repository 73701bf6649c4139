"""Windows and macOS, whose notifications can only be read from the system's own database."""
