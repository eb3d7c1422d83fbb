"""The Attributes tab: rank the attributes, and choose some."""
