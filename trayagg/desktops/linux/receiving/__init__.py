"""How notifications come in: to our own server, or as copies of those sent to another."""
