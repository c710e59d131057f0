"""Files from a web server, with retries, and with the cause of a failure in words.

urllib3's `Retry` counts the tries, and gives the backoff and Retry-After. It is driven from here rather than mounted on
the session, where it would not see a connection that drops or stalls once the body has begun.
"""

import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

import requests
import urllib3

from gaia_core.files.source import MB
from gaia_core.release.downloads.web import Failed, Unreachable

CONNECT_SECONDS = 4  # short, so that a machine with no network reaches the example release soon
FIRST_SILENCES = (4.0, 8.0)  # seconds, for each try at a server that has never answered
SILENCE = 15.0  # seconds, for one that has
LONGEST_WAIT = 60  # seconds of Retry-After; a server that asks for more is not asked again
RETRIES = urllib3.Retry(total=4, backoff_factor=0.5, status_forcelist=(408, 429, 500, 502, 503, 504))
MAX_BYTES = 1000 * MB
_MOST_LOST_IN_A_ROW = 2  # files; after that the trouble is the server's, and no file's

_PROXY_ADVICE = "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY"


class _Passing(Failed):
    """Trouble that may be gone on the next try, which the server may have asked to put off by `wait` seconds."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


@dataclass(frozen=True)
class Answer:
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

    def __init__(self, *, patient: bool = False) -> None:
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
    ) -> Answer:
        """One file, or `Failed`. `is_whole` tells a dropped connection from the end of a file of no stated length."""
        retries = RETRIES
        while True:
            time.sleep(max(self._not_before - time.monotonic(), 0))
            try:
                answer = self._try(address, headers, is_whole, len(retries.history))
            except _Passing as trouble:
                retries = self._after(trouble, retries)
            else:
                self._lost_in_a_row = 0
                return answer

    def _after(self, trouble: _Passing, retries: urllib3.Retry) -> urllib3.Retry:
        """Set the time of the next request and give the tries that are left, or give up."""
        if trouble.wait and trouble.wait > LONGEST_WAIT:
            raise Unreachable(f"{trouble} and asks for a wait of {trouble.wait:,.0f} seconds") from trouble
        self._not_before = time.monotonic() + (trouble.wait or 0)
        try:
            retries = retries.increment("GET")
        except urllib3.exceptions.MaxRetryError:
            self._lost_in_a_row += 1
            failure = Unreachable if self._lost_in_a_row >= _MOST_LOST_IN_A_ROW else Failed
            raise failure(f"{trouble}, on the last of {len(retries.history) + 1} tries") from trouble
        self._not_before = max(self._not_before, time.monotonic() + retries.get_backoff_time())
        return retries

    def _try(
        self, address: str, headers: Mapping[str, str] | None, is_whole: Callable[[bytes], bool] | None, tried: int
    ) -> Answer:
        silences = (SILENCE, SILENCE) if self._patient else FIRST_SILENCES
        silence = SILENCE if self._has_answered else silences[min(tried, len(silences) - 1)]
        try:
            with self._session.get(address, headers=headers, timeout=(CONNECT_SECONDS, silence), stream=True) as sent:
                self._has_answered = True
                _check_status(sent)
                data = _body(sent)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:  # requests' own errors are OSErrors
            raise self._explained(error, address, is_last=tried + 1 >= len(silences)) from error
        has_length = "Content-Length" in sent.headers or "Transfer-Encoding" in sent.headers
        if is_whole and not has_length and not is_whole(data):
            raise _Passing("the download was cut short, or is another file")
        return Answer(data, sent.url, sent.headers, sent.status_code == requests.codes.not_modified)

    def _explained(self, error: Exception, address: str, is_last: bool) -> Failed:
        """A library's error as a cause in words, of the class that says whether to try again."""
        causes = list(_causes(error))

        def found(*kinds: type) -> BaseException | None:
            return next((cause for cause in causes if isinstance(cause, kinds)), None)

        if refused := found(ssl.SSLCertVerificationError):
            return Unreachable(
                f"the server's certificate is not trusted ({getattr(refused, 'verify_message', refused)}); if your "
                "network inspects HTTPS, set REQUESTS_CA_BUNDLE to the file of its certificate"
            )
        if "CA certificate bundle" in str(error):
            return Unreachable("the file of certificates that REQUESTS_CA_BUNDLE or CURL_CA_BUNDLE names is not there")
        if found(requests.exceptions.ProxyError, requests.exceptions.InvalidProxyURL) or "SOCKS" in str(error):
            tunnel = next((str(cause) for cause in causes if str(cause).startswith("Tunnel connection failed")), "")
            trouble = f"answered {tunnel.partition(': ')[2][:3]}" if tunnel else "cannot be reached or used"
            return (_Passing if self._has_answered else Unreachable)(f"the proxy {trouble}; {_PROXY_ADVICE}")
        if found(ssl.SSLError) and not found(ssl.SSLEOFError) and not self._has_answered:
            return Unreachable("no secure (TLS) connection can be made; check the address, the proxy and certificates")
        if found(requests.TooManyRedirects):
            return Failed("the server redirects without end")
        if isinstance(error, ValueError):
            return Unreachable("the address is not valid")
        if found(urllib3.exceptions.ConnectTimeoutError):  # which is any failure to connect, an unknown name too
            cause = f"the server {urlsplit(address).hostname} cannot be reached"
            return _Passing(cause) if self._has_answered else Unreachable(cause)
        if found(TimeoutError):
            return (Unreachable if is_last and not self._has_answered else _Passing)("the server stayed silent")
        return _Passing("the connection was dropped")


def _check_status(sent: requests.Response) -> None:
    said = f"the server answered {sent.status_code}"
    if RETRIES.is_retry("GET", sent.status_code):
        wait = None
        with suppress(urllib3.exceptions.InvalidHeader):
            wait = RETRIES.get_retry_after(sent.raw)
        raise _Passing(said, wait)
    if sent.status_code == requests.codes.proxy_authentication_required:
        raise Unreachable(f"the proxy answered 407, and wants a login; {_PROXY_ADVICE}")
    if not sent.ok:
        raise Failed(said)


def _body(sent: requests.Response) -> bytes:
    """The limit counts what a compressed answer unpacks to."""
    too_large = Failed(f"it is over the limit of {MAX_BYTES // MB:,} MB")
    if (sent.raw.length_remaining or 0) > MAX_BYTES:
        raise too_large
    blocks, size = [], 0
    for block in sent.iter_content(MB):
        blocks.append(block)
        if (size := size + len(block)) > MAX_BYTES:
            raise too_large
    return b"".join(blocks)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
