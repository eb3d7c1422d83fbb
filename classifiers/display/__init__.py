"""Drawings and summaries of fitted models. Imported on first use, for matplotlib is slow."""
