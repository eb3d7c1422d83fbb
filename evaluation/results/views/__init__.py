"""The methods of Results, a module for each kind of question."""
