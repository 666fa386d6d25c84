"""The rules, by subject. Each function ends by naming the next phase; `machine` runs them."""
