from .overviews import decomposition as decomposition
from .overviews import extraction as extraction
from .recurrence import embedding_choice as embedding_choice
from .recurrence import measures as measures
from .recurrence import recurrence_plot as recurrence_plot
from .style import save as save
from .sweeps import curves as curves
from .sweeps import maps as maps
