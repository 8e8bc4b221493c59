"""The one way in: what is time, what is a channel and what is missing, whatever holds the data."""
