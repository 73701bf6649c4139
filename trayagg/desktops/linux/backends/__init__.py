"""One backend for each kind of desktop. `survey.py` lists them."""
