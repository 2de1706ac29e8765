"""What a user does. Each action takes a Scene, or its Analysis, and returns a new Scene."""
