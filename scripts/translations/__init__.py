"""Keeps the files in resources/locale in step with the source. See docs/translating.md."""
