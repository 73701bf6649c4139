"""The ways of receiving notifications and showing toasts."""
