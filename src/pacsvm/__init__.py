"""PAC-Bayes bounds for support vector machines.

The public names are listed in ``__init__.pyi``. They load on first use, so that the workflow's many
small jobs and ``pacsvm --help`` do not pay for scikit-learn.
"""

import lazy_loader

__version__ = "0.5.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
