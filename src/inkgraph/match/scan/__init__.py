"""What transcribed lines teach beyond their symbols: how the hand looks from column to column."""
