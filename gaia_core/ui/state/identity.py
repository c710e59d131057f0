"""A random secret for each browser, in a cookie. It is all that ties a browser to its uploads, and is in no URL."""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "gaia_explorer"
SECONDS = 30 * 24 * 3600  # from the last time that a page was loaded


def new() -> str:
    """A browser's id, which nobody can guess."""
    return secrets.token_hex(16)


def of(cookies: Mapping[str, str]) -> str:
    """The secret among these cookies, or nothing if there is none of the form that we give out."""
    value = str(cookies.get(COOKIE, ""))
    return value if re.fullmatch("[0-9a-f]{32}", value) else ""


class GiveCookie:
    """ASGI middleware that sends the cookie with every page, so that the page's WebSocket brings it back."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        if request is None or "text/html" not in request.headers.get("accept", ""):
            await self.app(scope, receive, send)
            return
        cookie = f"{COOKIE}={of(request.cookies) or new()}; Max-Age={SECONDS}; Path=/; HttpOnly; SameSite=Lax"
        if request.headers.get("x-forwarded-proto", request.url.scheme) == "https":
            cookie += "; Secure"

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", cookie)
                headers["cache-control"] = "private, no-cache"  # a shared cache would give one secret to many
            await send(message)

        await self.app(scope, receive, send_with_cookie)
