"""Ways to divide a data set into training and test rows."""
