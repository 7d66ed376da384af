"""Error guarantees that a theorem covers. The proofs are in docs/certificates.md."""

METHOD_NAMES = ("mcmc", "gaussian", "margin", "holdout")
