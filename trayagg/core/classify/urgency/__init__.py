"""What cannot wait: calls, codes, alarms, warnings and feedback."""
