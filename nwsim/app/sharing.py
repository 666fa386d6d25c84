"""Opening the app to the local network, behind a key that is only ever in memory."""

import contextvars
import errno
import io
import ipaddress
import secrets
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

import msgspec
import segno
import uvicorn
from rich.console import Console
from starlette.responses import Response
from starlette.types import ASGIApp

from nwsim.errors import InputError, Option, reason_for
from nwsim.language import language, tr

HOST = "127.0.0.1"
_GET_ADDRESS = {"linux": 0x8915, "darwin": 0xC0206921}  # SIOCGIFADDR
_HOME_NETWORKS = ("192.168.", "10.", "172.")  # the likeliest first: the last is often Docker's


def listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        raise InputError(
            tr(
                "cannot use port {port}: {reason}. Choose another with {option}.",
                port=port,
                reason=tr("it is in use, perhaps by nwsim app") if is_taken else reason_for(error),
                option=Option("port"),
            )
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener


def server_for(site: ASGIApp) -> uvicorn.Server:
    """It logs no requests, since an address may hold the key."""
    config = uvicorn.Config(
        site,
        log_config=None,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def local_addresses() -> list[str]:
    """This computer's, without any that the internet can reach."""

    def rank(text: str) -> list[bool]:
        return [not text.startswith(each) for each in _HOME_NETWORKS]

    own = map(ipaddress.ip_address, dict.fromkeys(_own_addresses()))
    local = (str(a) for a in own if not (a.is_global or a.is_loopback or a.is_link_local))
    return sorted(local, key=rank)


def _own_addresses() -> Iterator[str]:
    if sys.platform == "win32" or sys.platform not in _GET_ADDRESS:
        with suppress(OSError):
            yield from socket.gethostbyname_ex(socket.gethostname())[2]
    else:  # here the computer's own name often stands for 127.0.1.1 alone
        import fcntl

        with socket.socket(type=socket.SOCK_DGRAM) as any_socket:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # it has no address
                    asked = name.encode().ljust(256, b"\0")
                    found = fcntl.ioctl(any_socket, _GET_ADDRESS[sys.platform], asked)
                    yield socket.inet_ntoa(found[20:24])


def _secret() -> str:
    return secrets.token_urlsafe(32)


def _is_same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Invitation(msgspec.Struct):
    address: str
    code: list[str]  # the rows of its QR code, with 1 for dark


@dataclass(repr=False)
class Share:
    """From one start to its stop. The cookie has its own secret, so no browser keeps the key."""

    hosts: list[str]
    port: int
    language: str
    key: str = field(default_factory=_secret)
    cookie: str = field(default_factory=_secret)
    first_key: str = field(default_factory=_secret)  # any user can read a browser's command line

    @property
    def cookie_name(self) -> str:
        return f"nwsim-{self.port}"  # browsers keep no ports apart

    def admits(self, key: str, cookie: str) -> bool:
        if _is_same(key, self.first_key):
            self.first_key = ""
            return True
        return _is_same(key, self.key) or _is_same(cookie, self.cookie)

    def with_cookie(self, response: Response) -> Response:
        response.set_cookie(self.cookie_name, self.cookie, httponly=True, samesite="strict")
        return response

    def address(self, host: str) -> str:
        return f"http://{host}:{self.port}/?key={self.key}"

    def invitations(self, screen: str) -> list[Invitation]:
        addresses = (self.address(host) + screen for host in self.hosts)
        return [
            Invitation(each, ["".join(map(str, row)) for row in segno.make_qr(each).matrix])
            for each in addresses
        ]


class Sharing:
    """The network has a server of its own, which listens only for as long as the share lasts."""

    def __init__(self, port: int) -> None:
        self.port, self._lock = port, threading.Lock()
        self.share: Share | None = None
        self._serving: tuple[uvicorn.Server, threading.Thread] | None = None

    def start(self, site: ASGIApp) -> Share:
        with self._lock:
            if self.share:
                return self.share
            if self._serving:
                self._serving[1].join()  # it may still hold the port
            hosts = local_addresses()
            with ExitStack() as opened:
                listeners = [opened.enter_context(listening(host, self.port)) for host in hosts]
                opened.pop_all()
            self.share = share = Share(hosts, self.port, language())
            if listeners:
                server, context = server_for(site), contextvars.copy_context()
                thread = threading.Thread(
                    target=context.run, args=(server.run, listeners), daemon=True
                )
                self._serving = server, thread
                thread.start()
        with suppress(OSError):  # the page shows it too, if the terminal is gone
            _print_invitation(share)
        return share

    def stop(self) -> None:
        with self._lock:
            self.share = None
            if self._serving:
                self._serving[0].should_exit = True


def _print_invitation(share: Share) -> None:
    print(*map(share.address, share.hosts or [HOST]), sep="\n", flush=True)
    if not share.hosts:
        print(tr("This computer is on no local network, so no phone can reach it."), flush=True)
        return
    segno.make_qr(share.address(share.hosts[0])).terminal(code := io.StringIO(), compact=True)
    Console().out(code.getvalue(), style="bright_white on black", end="")
    print(tr("Scan this with a phone or a tablet that is on the same wifi."), flush=True)
