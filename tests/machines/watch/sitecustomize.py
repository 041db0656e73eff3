"""Loaded as Python starts: record and block any connection that would leave this computer.

An audit hook sees Python's sockets, and not those that native code opens for itself.
"""

import os
import sys

LOG = os.environ["WATCH_LOG"]
PROXY_PORT = int(os.environ["WATCH_PROXY_PORT"])  # on loopback, but a way out all the same
LOCAL = (None, "", "127.0.0.1", "::1", "localhost")


def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host, port = arguments[1][:2]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host, port = arguments[0], None
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    if host not in LOCAL or port == PROXY_PORT:
        with open(LOG, "a", encoding="utf-8") as log:
            print(event, host, port, file=log)
        raise PermissionError(f"blocked: {event} {host}")


sys.addaudithook(watch)
