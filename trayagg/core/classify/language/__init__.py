"""Words, sentences and names in many languages."""
