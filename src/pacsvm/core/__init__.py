"""The few things that every other package uses."""
