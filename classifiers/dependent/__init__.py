"""Bayesian classifiers that model dependencies between attributes."""
