"""An experiment's figures, and the page that shows its evidence."""
