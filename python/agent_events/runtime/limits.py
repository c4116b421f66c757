"""The limits of the contract, the same in every language."""

MAX_EVENT_BYTES = 64 * 1024 * 1024
MAX_DEPTH = 128  # the event itself is level 1
MAX_PROBLEMS = 1000  # that one event reports
