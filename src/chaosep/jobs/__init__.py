"""What runs inside a job of the workflow, by the order that the study has written for it."""
