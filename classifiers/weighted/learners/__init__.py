"""The weighting schemes, one family a file."""
