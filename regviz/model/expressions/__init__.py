"""What lessons evaluate. It is interpreted here, and never executed."""
