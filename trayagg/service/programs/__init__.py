"""The commands and sounds that the user's rules ask for."""
