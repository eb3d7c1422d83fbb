"""The Explorer: one widget with a folder for each tab."""
