"""The lines that stand beside a certificate's sentence."""

from pacsvm.core.bounds import round_up
from pacsvm.core.certificate import Certificate


def comparisons(certificate: Certificate) -> list[str]:
    lines = []
    if certificate.randomised_bound is not None:
        lines.append(
            f"Randomised bound: {round_up(certificate.randomised_bound, 4)}, for a classifier "
            "drawn afresh at each prediction."
        )
    if certificate.holdout_bound is not None and certificate.method != "holdout":
        lines.append(
            f"Hold-out bound: {round_up(certificate.holdout_bound, 4)}, for a different "
            "classifier, the SVM trained on the prior part. The smaller bound holds only at 2δ."
        )
    lines.append(f"Majority-class error: {certificate.majority_error:.4f}.")
    if certificate.seed is not None:
        lines.append(f"Seed: {certificate.seed}.")
    return lines
