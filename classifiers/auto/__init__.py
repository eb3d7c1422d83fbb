"""AutoBayes, and the kinds of evidence that it weighs."""
