"""Stage 5: renderings of records, all from one view. None touches a corpus."""
