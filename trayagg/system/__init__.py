"""The user's files and folders, and starting programs."""
