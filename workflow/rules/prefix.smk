# A second `use rule` of a module reads these files again, and skips the rules that it does not name.
if not rules.has("show_prefix"):

    rule show_prefix:
        """Never runs. Its input shows what a module and a storage put before our paths."""
        input:
            "path",
