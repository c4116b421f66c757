"""What a run did, and the views of it."""
