"""Keeping other sites out, and turning errors into answers."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nwsim.app.boxes import HandWritten
from nwsim.app.folder import Missing, Outdated
from nwsim.engine.moves import Move
from nwsim.errors import InputError, RunError, reason_for
from nwsim.language import language_in, speaking, tr

T = TypeVar("T")

MOST_BYTES, MOST_PHOTO_BYTES = 1_000_000, 20_000_000
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
# The sheet and the review bring their own policy, since their styles and scripts are inline.
_OWN_POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class TooLarge(InputError):
    pass


_STATUSES = {Missing: 404, Outdated: 409, TooLarge: 413, HandWritten: 428, RunError: 507}


class Failure(msgspec.Struct):
    error: str


class HttpRequest(NamedTuple):
    name: str  # from the path
    body: bytes
    is_json: bool

    def parsed(self, kind: Any) -> Any:
        try:
            return msgspec.json.decode(self.body, type=kind)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise InputError(
                tr("the request is not valid: {reason}.", reason=reason_for(error))
            ) from None


def own_site_only(inner: ASGIApp, port: int) -> ASGIApp:
    """A foreign Host comes from DNS rebinding, and a foreign Origin from another site."""
    ports = (f":{port}", "") if port == 80 else (f":{port}",)
    hosts = {name + each for name in ("127.0.0.1", "localhost") for each in ports}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await inner(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                (sent := MutableHeaders(scope=message)).update(_HEADERS)
                sent.setdefault("Content-Security-Policy", _POLICY)
            await send(message)

        headers = Headers(scope=scope)
        own = f"http://{headers.get('host')}"
        is_fetched_by_another = scope["path"] != "/" and (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
        )
        answer = inner
        if (
            headers.get("host") not in hosts
            or headers.get("origin", own) != own
            or is_fetched_by_another
        ):
            answer = as_json(Failure(tr("nwsim app answers only its own pages.")), 403)
        return await answer(scope, receive, with_headers)

    return guarded


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value, enc_hook=_plain), status, None, "application/json")


def own_page(html: str) -> Response:
    return HTMLResponse(html.encode(errors="replace"), headers=_OWN_POLICY)


def _plain(value: Any) -> object:
    return str(value) if isinstance(value, Move) else value.item()


def endpoint(
    work: Callable[[HttpRequest], object], most_bytes: int = MOST_BYTES
) -> Callable[[Request], Awaitable[Response]]:
    """`work` runs in a thread, in the language of ?lang=, and returns a response or its data."""

    async def answer(request: Request) -> Response:
        with speaking(language_in(request.query_params.get("lang", ""))):
            try:
                body = await _body(request, most_bytes)
                is_json = request.headers.get("content-type", "").startswith("application/json")
                asked = HttpRequest(request.path_params.get("name", ""), body, is_json)
                result = await run_in_threadpool(work, asked)
            except (InputError, RunError) as error:
                text = str(error).encode(errors="replace").decode()
                return as_json(Failure(text), _STATUSES.get(type(error), 400))
            return result if isinstance(result, Response) else as_json(result)

    return answer


async def _body(request: Request, most: int) -> bytes:
    refusal = TooLarge(
        tr("that is over {most} MB, which is more than the app takes.", most=most // 10**6)
    )
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise refusal
    return bytes(body)
