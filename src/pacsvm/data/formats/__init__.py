"""One reader for each format. `sources.py` chooses among them."""
