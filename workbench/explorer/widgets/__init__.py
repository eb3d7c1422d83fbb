"""The parts from which the tabs are built."""
