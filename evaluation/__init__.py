"""Data sets, experiments, and what is made of their results."""
