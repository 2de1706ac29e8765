"""What lessons and typed targets evaluate. It is interpreted here, and never executed."""
