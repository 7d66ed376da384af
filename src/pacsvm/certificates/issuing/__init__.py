"""From a source and a request to a certificate. Start with ``steps.issue``."""
