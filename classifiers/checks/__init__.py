"""What a learner must do to take part in experiments on real tables."""
