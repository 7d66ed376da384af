"""Checks that can catch a false assumption, though none can confirm a true one."""
