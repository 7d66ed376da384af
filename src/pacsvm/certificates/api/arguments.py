"""The arguments of the Python functions, as the fields of a request."""

import numpy as np

RandomState = int | np.random.RandomState | np.random.Generator | None
