"""The rules in a daemon's own configuration, read so that they keep their effect."""
