"""What config.toml may say, and how each value is checked and spelt."""
