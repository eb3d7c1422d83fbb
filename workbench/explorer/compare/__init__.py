"""The Compare tab: many learners on many data sets."""
