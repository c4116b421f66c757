"""Events as they happen: the bus, handlers and `follow`."""
