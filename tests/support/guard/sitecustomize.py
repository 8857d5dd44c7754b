"""Refuses any connection or name look-up beyond loopback, in every Python process of the suite.

The attempt is also logged, so that code which swallows the error still fails its test.
On request it also caps the process's memory and processor time.
"""

import ipaddress
import os
import sys


def _is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "", "localhost", "127.1")  # The last is short for 127.0.0.1.


def _refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not _is_loopback(host):
        if log := os.environ.get("NETWORK_GUARD_LOG"):
            with open(log, "a", encoding="utf-8") as stream:
                stream.write(f"{event} {host}\n")
        raise PermissionError(f"the test suite may not contact {host}")


sys.addaudithook(_refuse_other_hosts)

if os.environ.get("CAP_RESOURCES") and sys.platform == "linux":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
