"""The Data tab: open a table, look at it, and prepare it."""
