"""The samplers of methods B and C. The refined chain of D and E is in algorithm1.py."""
