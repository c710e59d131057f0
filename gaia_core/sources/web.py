"""One file from a web server, with retries, and with the cause of a failure in words."""

import os
from dataclasses import dataclass
from typing import Any, Self

TIMEOUT = 4


class Failed(Exception):
    """A file cannot be had. The message is a clause that says why."""


class Unreachable(Failed):
    """The server is of no use for now, so no other file is worth asking for."""


@dataclass(frozen=True)
class Answer:
    data: bytes


def is_address(text: object) -> bool:
    """Whether this is an http(s) address, rather than a name or a path."""
    return isinstance(text, str) and text.lower().startswith(("http://", "https://"))


def is_offline() -> bool:
    """Whether `GAIA_OFFLINE` is set."""
    return os.environ.get("GAIA_OFFLINE", "").lower() not in ("", "0", "false", "no")


class Client:
    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    def get(self, address: str) -> Answer:
        import requests

        try:
            response = requests.get(address, timeout=TIMEOUT)
        except (requests.ConnectionError, requests.Timeout) as error:
            raise Unreachable("the server that holds the files cannot be reached") from error
        except requests.RequestException as error:
            raise Failed("the download did not complete") from error
        if not response.ok:
            raise Failed(f"the server answered {response.status_code}")
        return Answer(response.content)
