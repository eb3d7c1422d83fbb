"""Tables, their schema and counts, and the filters that transform them."""
