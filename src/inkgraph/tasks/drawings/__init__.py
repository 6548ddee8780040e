"""Jobs on whole drawings: finding symbols in them, searching them and scoring the finds."""
