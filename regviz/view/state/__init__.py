"""What the window remembers and runs: the scene's history, background jobs, animations and preferences."""
