"""What the workbench is timed against."""
