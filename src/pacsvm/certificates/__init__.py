"""Error guarantees that a theorem covers. The proofs are in docs/certificates.md."""
