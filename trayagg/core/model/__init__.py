"""The frozen values that every layer passes around, and how others' input becomes them."""
