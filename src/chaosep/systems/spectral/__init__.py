"""Fields that are given by a linear and a nonlinear part, and solved in Fourier modes."""
