"""The built-in policies. Each module registers its own with `catalogue.builtin`."""
