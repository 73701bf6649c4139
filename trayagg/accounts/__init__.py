"""The poller, and one adapter for each service that it asks for notifications."""
