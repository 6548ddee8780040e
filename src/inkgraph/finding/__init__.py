"""Finding taught symbols inside drawings: edges propose boxes, and graphs confirm them."""
