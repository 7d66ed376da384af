"""Which of the paper's claims survive other settings, and real data."""
