"""The Classify tab: one learner on the current data set."""
