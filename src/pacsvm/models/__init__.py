"""Things that predict, and how they are learnt. Nothing here knows a theorem or a file."""

SVM_KERNELS = ("rbf", "linear", "poly")
AUTO = "auto"  # not one kernel, but the search in learner/
