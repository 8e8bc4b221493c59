"""The exponent, the dimension and the verdict, from a measured series."""
