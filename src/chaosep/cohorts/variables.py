"""What a cohort's table says of each file, by name, with its meaning."""

FILE = "file"  # the dimension
PER_FILE = {
    "length": "number of samples",
    "time_step": "time between samples",
    "own_embedding": "embedding dimension that this file alone suggests",
    "own_delay": "embedding delay that this file alone suggests",
    "own_theiler": "Theiler window that this file alone suggests",
    "own_components": "number of components that this file alone supports",
}
