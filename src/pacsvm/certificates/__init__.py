"""Error guarantees that a theorem covers. docs/architecture.md shows the road that they take."""
