from .correlations import autocorrelation as autocorrelation
from .correlations import correlation as correlation
from .densities import density as density
from .events import event_intervals as event_intervals
from .events import laminar_lengths as laminar_lengths
from .fits import fit_power_law as fit_power_law
from .fits import fit_slope as fit_slope
from .spectra import spectrum as spectrum
