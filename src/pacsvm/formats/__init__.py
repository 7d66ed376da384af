"""Everything that reads or writes a file of data, a model or a cached result."""
