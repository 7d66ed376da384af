"""The fitted SVM as the paper samples it: one weight per support vector, and a fixed intercept."""

from dataclasses import dataclass

import numpy as np

from pacsvm.core.arrays import Floats, blocks


@dataclass(frozen=True, eq=False)
class PaperSvm:
    support: Floats
    weights: Floats  # α, signed
    intercept: float
    signs: Floats  # of the m training rows
    gram: Floats  # k(training row, support vector); no columns if there are too many to sample
    margins: Floats  # normalised, for method A

    @property
    def constant_answer(self) -> int | None:
        """+1 or −1, if the SVM gives that to every training row."""
        answers = np.sign(self.margins * self.signs)
        return int(answers[0]) if answers[0] and np.all(answers == answers[0]) else None

    @property
    def gaussian_kl(self) -> float:
        """KL(N(α, I) ‖ N(0, I)), which is what B and C estimate."""
        return float(self.weights @ self.weights / 2)

    @property
    def kernel_lengths(self) -> Floats:
        """‖k‖ of each training row, kept above zero so that one can divide by it."""
        lengths: Floats = np.maximum(np.linalg.norm(self.gram, axis=1), 1e-150)
        return lengths

    def accuracy(self, concepts: Floats) -> Floats:
        """The training accuracy of each row of weights. A zero margin is an error."""
        correct = np.empty(len(concepts))
        for block in blocks(len(concepts), len(self.signs)):
            correct[block] = np.count_nonzero(self._margins(concepts[block]) > 0, axis=0)
        return correct / len(self.signs)

    def tail_error(self, concepts: Floats) -> Floats:
        """For each row of weights a, the mean of Φ(−y·(a·k + b)/‖k‖) over the training rows."""
        from scipy.special import ndtr  # most jobs that read a model do without SciPy

        errors, lengths = np.empty(len(concepts)), self.kernel_lengths[:, None]
        for block in blocks(len(concepts), len(self.signs)):
            errors[block] = ndtr(self._margins(concepts[block]) / -lengths).mean(axis=0)
        return errors

    def _margins(self, concepts: Floats) -> Floats:
        """y·(a·k + b), with a row for each training row and a column for each concept."""
        return self.signs[:, None] * (self.gram @ concepts.T + self.intercept)
