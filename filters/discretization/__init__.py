"""Turning numeric attributes into intervals."""
