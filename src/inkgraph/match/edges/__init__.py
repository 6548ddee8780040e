"""The second witness: the directions of the edges of the grey ink, compared after whitening."""
