"""`pacsvm verify`: walk the road again, from a stored record and the data."""
