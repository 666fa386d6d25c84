"""Keeping other sites and other people out, and turning errors into answers."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nwsim.app.boxes import HandWritten
from nwsim.app.folder import Missing, Outdated
from nwsim.app.remarks import in_words
from nwsim.app.sharing import HOST, Share, Sharing
from nwsim.box.problems import MOST_PROBLEMS_SHOWN, BoxError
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
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_WHILE_SHARED = {"Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}


class TooLarge(InputError):
    pass


_STATUSES = {Missing: 404, Outdated: 409, TooLarge: 413, HandWritten: 428, RunError: 507}


class Failure(msgspec.Struct):
    error: str


class HttpRequest(NamedTuple):
    name: str  # from the path
    body: bytes
    is_json: bool
    query: Mapping[str, str]

    def parsed(self, kind: Any) -> Any:
        try:
            return msgspec.json.decode(self.body, type=kind)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise InputError(
                tr("the request is not valid: {reason}.", reason=reason_for(error))
            ) from None


def own_site_only(inner: ASGIApp, sharing: Sharing) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await inner(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                (sent := MutableHeaders(scope=message)).update(_HEADERS)
                sent.update(_WHILE_SHARED if share or sharing.share else {})
                sent.setdefault("Content-Security-Policy", _POLICY)
            await send(message)

        request, share = Request(scope), sharing.share
        with speaking(language_in(request.query_params.get("lang", ""))):
            if _is_foreign(request, share, sharing.port):
                answer: Response | None = as_json(
                    Failure(tr("nwsim app answers only its own pages.")), 403
                )
            else:
                answer = _key_check(request, share) if share else None
        return await (answer or inner)(scope, receive, with_headers)

    return guarded


def _is_foreign(request: Request, share: Share | None, port: int) -> bool:
    """A foreign Host comes from DNS rebinding, and a foreign Origin from another site."""
    names, headers = (HOST, "localhost", *(share.hosts if share else ())), request.headers
    ports = (f":{port}", "") if port == 80 else (f":{port}",)
    own = f"http://{headers.get('host')}"
    return (
        request.scope["server"][0] not in names  # a connection may outlast the share by a moment
        or headers.get("host") not in {name + each for name in names for each in ports}
        or headers.get("origin", own) != own
        or (
            request.scope["path"] != "/"
            and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        )
    )


def _key_check(request: Request, share: Share) -> Response | None:
    """The page and its scripts hold no data. A key for the page is swapped for the cookie."""
    path, query = request.scope["path"], request.query_params
    is_admitted = share.admits(query.get("key", ""), request.cookies.get(share.cookie_name, ""))
    if path == "/" and "key" in query:
        spoken = language_in(query.get("lang", "")) or share.language
        onward = RedirectResponse(f"/?{urlencode({'lang': spoken})}", 303)
        return share.with_cookie(onward) if is_admitted else onward
    if is_admitted or path == "/" or path.startswith("/static/"):
        return None
    text = tr("the app is being shared. Scan its QR code, or open the address in its terminal.")
    return as_json(Failure(text), 401)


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
                name = request.path_params.get("name", "")
                asked = HttpRequest(name, body, is_json, request.query_params)
                result = await run_in_threadpool(work, asked)
            except ClientDisconnect:
                return Response(status_code=400)
            except (InputError, RunError, OSError) as error:
                text = _explained(error).encode(errors="replace").decode()
                return as_json(Failure(text), _STATUSES.get(type(error), 400))
            return result if isinstance(result, Response) else as_json(result)

    return answer


def _explained(error: Exception) -> str:
    if isinstance(error, BoxError):
        return "\n".join(map(in_words, error.problems[:MOST_PROBLEMS_SHOWN]))
    if isinstance(error, OSError):
        return tr("a file in the folder cannot be used: {reason}.", reason=reason_for(error))
    return str(error)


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
