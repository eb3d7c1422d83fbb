"""Naive Bayes with weights on its terms."""
