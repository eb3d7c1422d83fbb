"""The one optimiser behind every learned weighting."""
