"""Listening on this computer alone."""

import errno
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn

from nwsim.app.folder import Folder
from nwsim.app.jobs import Jobs
from nwsim.app.routes import Site
from nwsim.errors import InputError, Option, reason_for
from nwsim.language import tr

HOST, USUAL_PORT = "127.0.0.1", 8765


def serve(path: Path, port: int, announce: Callable[[str], None]) -> None:
    with _listening(port) as listener:
        port, folder = listener.getsockname()[1], Folder(path)
        site = Site(folder, Jobs(folder.root))
        config = uvicorn.Config(
            site.application(port), log_level="warning", ws="none", timeout_graceful_shutdown=1
        )
        site.warm_up()
        announce(f"http://{HOST}:{port}/")
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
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
