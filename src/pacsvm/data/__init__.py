"""From a file, or from arrays, to a `Dataset`. Nothing here knows a model."""
