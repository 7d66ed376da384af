"""The experiments that show how valid and how tight the certificates are."""
