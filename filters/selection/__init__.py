"""Scoring, ranking and selecting attributes."""
