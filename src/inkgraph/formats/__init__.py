"""Files and folders to pixels or strokes."""
