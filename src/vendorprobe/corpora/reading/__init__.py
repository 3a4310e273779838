"""What a reader sees in a file: one module per format, each with a way back to the place in the file."""
