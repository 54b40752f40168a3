"""The addresses that a server listens on."""

import errno
import ipaddress
import socket
from dataclasses import dataclass


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Address:
        host, _, port = text.rpartition(":")
        if not host or not port.isdecimal() or int(port) > 0xFFFF:
            raise ValueError(f"{text!r} is not HOST:PORT, such as 127.0.0.1:50051")
        return cls(host.strip("[]"), int(port))

    @property
    def is_loopback(self) -> bool:
        """Other names are not looked up: what they point to can change."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class PortInUseError(ValueError):
    pass


def bound(address: Address, option: str) -> socket.socket:
    """A listening socket. `option` is the flag that names the address."""
    try:
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        return socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortInUseError(f"{address} is in use; stop what uses it, or choose another with {option}") from None
        raise ValueError(f"cannot listen on {address}: {error.strerror}") from None


def check_free(address: Address, option: str) -> None:
    """gRPC would say only that it failed, and would settle for some of the addresses that it was given."""
    bound(address, option).close()
    if other := {"localhost": "::1", "0.0.0.0": "::", "::": "0.0.0.0"}.get(address.host):
        try:
            bound(Address(other, address.port), option).close()
        except PortInUseError:
            raise
        except ValueError:
            pass  # The machine has only one kind of address.
