"""Files from a web server, with retries, and with the cause of a failure in words.

urllib3's `Retry` counts the tries, and gives the backoff and Retry-After. It is driven from here rather than mounted on
the session, where it would not see a connection that drops or stalls once the body has begun.
"""

import logging
import math
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit
from urllib.request import getproxies

import requests
import urllib3

from gaia_core.files.source import MB
from gaia_core.progress import Progress
from gaia_core.release.downloads.web import Failed, Unreachable
from gaia_core.text import phrases

CONNECT_SECONDS = 4  # short, so that a machine with no network reaches the example release soon
FIRST_SILENCES = (4.0, 8.0)  # seconds, for each try at a server that has never answered
SILENCE = 15.0  # seconds, for one that has
LONGEST_WAIT = 60  # seconds of Retry-After; a server that asks for more is not asked again
RETRIES = urllib3.Retry(total=4, backoff_factor=0.5, status_forcelist=(408, 429, 500, 502, 503, 504))
MAX_BYTES = 1000 * MB
_MOST_LOST_IN_A_ROW = 2  # files; after that the trouble is the server's, and no file's
_LONGEST_QUIET_WAIT = 2  # seconds; a longer one that the server asked for is announced

_PROXY_ADVICE = "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY"


class TransientError(Failed):
    """Trouble that may be gone on the next try, which the server may have asked to put off by `wait` seconds."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class RateLimitError(TransientError):
    """The server has had too many requests from here, so no other file would fare better."""


@dataclass(frozen=True)
class Response:
    """What a server sent, from the `address` that any redirects led to."""

    data: bytes
    address: str
    headers: Mapping[str, str]
    is_unchanged: bool  # the answer to a conditional request, which has no data


class Client:
    """Asks one server for files. Until that has answered once, it is given up on soon, unless the client is `patient`.

    with Client() as client:
        data = client.get("http://127.0.0.1:8000/scores.csv").data
    """

    def __init__(self, *, patient: bool = False, progress: Progress | None = None) -> None:
        self._progress = progress  # counts the bytes of a file
        self._session = requests.Session()
        self._patient = patient
        self._has_answered = False
        self._not_before = 0.0
        self._lost_in_a_row = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def get(
        self, address: str, headers: Mapping[str, str] | None = None, is_whole: Callable[[bytes], bool] | None = None
    ) -> Response:
        """One file, or `Failed`. `is_whole` tells a dropped connection from the end of a file of no stated length."""
        retries = RETRIES
        while True:
            time.sleep(max(self._not_before - time.monotonic(), 0))
            try:
                response = self._try(address, headers, is_whole, len(retries.history))
            except TransientError as trouble:
                retries = self._after(trouble, retries)
            else:
                self._lost_in_a_row = 0
                return response

    def _after(self, trouble: TransientError, retries: urllib3.Retry) -> urllib3.Retry:
        """Set the time of the next request and give the tries that are left, or give up."""
        if trouble.wait and trouble.wait > LONGEST_WAIT:
            raise Unreachable(f"{trouble}; {_advice_to_wait(trouble.wait)}") from trouble
        self._not_before = time.monotonic() + (trouble.wait or 0)
        try:
            retries = retries.increment("GET")
        except urllib3.exceptions.MaxRetryError:
            if isinstance(trouble, RateLimitError):
                raise Unreachable(f"{trouble}; {_advice_to_wait(trouble.wait)}") from trouble
            self._lost_in_a_row += 1
            failure = Unreachable if self._lost_in_a_row >= _MOST_LOST_IN_A_ROW else Failed
            raise failure(f"{trouble}, on the last of {len(retries.history) + 1} tries") from trouble
        if trouble.wait and trouble.wait > _LONGEST_QUIET_WAIT:
            logging.getLogger(__name__).warning("Waiting %.0f seconds, since %s.", trouble.wait, trouble)
        self._not_before = max(self._not_before, time.monotonic() + retries.get_backoff_time())
        return retries

    def _try(
        self, address: str, headers: Mapping[str, str] | None, is_whole: Callable[[bytes], bool] | None, tried: int
    ) -> Response:
        silences = (SILENCE, SILENCE) if self._patient else FIRST_SILENCES
        silence = SILENCE if self._has_answered else silences[min(tried, len(silences) - 1)]
        try:
            with self._session.get(address, headers=headers, timeout=(CONNECT_SECONDS, silence), stream=True) as sent:
                self._has_answered = True
                _check_status(sent)
                data = _body(sent, self._progress)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:  # requests' own errors are OSErrors
            raise self._explained(error, address, is_last=tried + 1 >= len(silences)) from error
        has_length = "Content-Length" in sent.headers or "Transfer-Encoding" in sent.headers
        if is_whole and not has_length and not is_whole(data):
            raise TransientError("the download was cut short, or is another file")
        return Response(data, sent.url, sent.headers, sent.status_code == requests.codes.not_modified)

    def _explained(self, error: Exception, address: str, is_last: bool) -> Failed:
        """A library's error as a cause in words, of the class that says whether to try again."""
        causes = list(_causes(error))

        def caused_by(*kinds: type) -> BaseException | None:
            return next((cause for cause in causes if isinstance(cause, kinds)), None)

        if refused := caused_by(ssl.SSLCertVerificationError):
            return Unreachable(
                f"the server's certificate is not trusted ({getattr(refused, 'verify_message', refused)}); if your "
                "network inspects HTTPS, set REQUESTS_CA_BUNDLE to the file of its certificate"
            )
        if self._lacks_certificates(address):
            return Unreachable("the file of certificates that REQUESTS_CA_BUNDLE or CURL_CA_BUNDLE names is not there")
        if not self._has_answered and caused_by(requests.exceptions.InvalidSchema) and getproxies():
            return Unreachable(f"the proxy cannot be used (a SOCKS proxy needs PySocks); {_PROXY_ADVICE}")
        if caused_by(requests.exceptions.ProxyError, requests.exceptions.InvalidProxyURL):
            is_absent = caused_by(urllib3.exceptions.ConnectTimeoutError, requests.exceptions.InvalidProxyURL)
            trouble = "cannot be reached" if is_absent else "refused the request, and may want a login"
            return (TransientError if self._has_answered else Unreachable)(f"the proxy {trouble}; {_PROXY_ADVICE}")
        if caused_by(ssl.SSLError) and not caused_by(ssl.SSLEOFError) and not self._has_answered:
            return Unreachable("no secure (TLS) connection can be made; check the address, the proxy and certificates")
        if caused_by(requests.TooManyRedirects):
            return Failed("the server redirects without end")
        if isinstance(error, ValueError):
            return Unreachable("the address is not valid")
        if caused_by(urllib3.exceptions.ConnectTimeoutError):  # which is any failure to connect, an unknown name too
            cause = f"the server {urlsplit(address).hostname} cannot be reached"
            return TransientError(cause) if self._has_answered else Unreachable(cause)
        if caused_by(TimeoutError):
            return (Unreachable if is_last and not self._has_answered else TransientError)("the server stayed silent")
        return TransientError("the connection was dropped")

    def _lacks_certificates(self, address: str) -> bool:
        """Whether the environment names a file of certificates that is absent. requests has no error type for it."""
        bundle = self._session.merge_environment_settings("", {}, None, None, None)["verify"]
        return address.lower().startswith("https:") and isinstance(bundle, str) and not Path(bundle).exists()


def _check_status(sent: requests.Response) -> None:
    said = f"the server answered {sent.status_code}"
    if RETRIES.is_retry("GET", sent.status_code):
        wait = None
        with suppress(urllib3.exceptions.InvalidHeader):
            wait = RETRIES.get_retry_after(sent.raw)
        if sent.status_code == requests.codes.too_many_requests:
            raise RateLimitError(f"{said}, too many requests", wait)
        raise TransientError(said, wait)
    if sent.status_code == requests.codes.unauthorized:
        raise Unreachable(f"{said}, and wants a login")
    if sent.status_code == requests.codes.forbidden:
        raise Unreachable(f"{said}, forbidden; a firewall may block it, or it limits requests and will answer later")
    if sent.status_code == requests.codes.proxy_authentication_required:
        raise Unreachable(f"the proxy answered 407, and wants a login; {_PROXY_ADVICE}")
    if not sent.ok:
        raise Failed(said)


def _advice_to_wait(seconds: float | None) -> str:
    wait = phrases.count(math.ceil(seconds / 60), "minute") if seconds else "a few minutes"
    return f"wait {wait} before you try again"


def _body(sent: requests.Response, progress: Progress | None) -> bytes:
    """The limit counts what a compressed answer unpacks to."""
    too_large = Failed(f"it is over the limit of {MAX_BYTES // MB:,} MB")
    length = sent.raw.length_remaining or 0
    if length > MAX_BYTES:
        raise too_large
    blocks, size = [], 0
    for block in sent.iter_content(MB):
        blocks.append(block)
        if (size := size + len(block)) > MAX_BYTES:
            raise too_large
        if progress and max(size, length) >= MB:
            progress(size, length if length >= size else 2 * size)  # a server need not say how long a file is
    if progress and size >= MB:
        progress(size, size)
    return b"".join(blocks)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
