"""`pacsvm verify`: issue the certificate again, from a stored record and the data."""
