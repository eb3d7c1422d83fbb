"""What the Classify and Compare tabs share: describing, starting and watching a run."""
