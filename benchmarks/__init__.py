"""Each feature beside its best peer, in one run."""
