"""What people do with typed events: dispatch them, follow a run, and view it through its activities."""
