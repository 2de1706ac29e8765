"""What follows from solving at many strengths, or on many data sets."""
