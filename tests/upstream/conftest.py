import os
import socket

# Both happen before any SDK is imported: these tests read classes, and nothing may leave the machine.
os.environ["MOBILERUN_TELEMETRY_ENABLED"] = "false"
os.environ["DROIDRUN_TELEMETRY_ENABLED"] = "false"


def _offline(*_):
    raise OSError("these tests are offline")


socket.socket.connect = socket.socket.connect_ex = socket.getaddrinfo = _offline
