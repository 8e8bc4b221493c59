"""Many recordings that are analysed alike, so that their results can be compared."""
