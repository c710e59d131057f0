"""Who may upload under a name: whoever used it first, and so holds its secret key.

Only a key's SHA-256 is stored. A key is 128 random bits, so it needs neither salt nor a slow hash.
"""

import hashlib
import secrets
import sqlite3
from datetime import UTC, datetime
from pathlib import Path

from gaia_core.embeddings.submissions import names
from gaia_core.embeddings.submissions.database import reading, writing
from gaia_core.errors import InputError
from gaia_core.text import phrases


def check(database: sqlite3.Connection, model: str, key: str) -> bool:
    """Refuse an upload that has no right to this name. Returns whether the name is new, and so needs a key made."""
    held = _names(database)
    if model in held:
        _check_key(model, key, held[model])
        return False
    look = names.outline(model)
    if twin := next((name for name in held if names.outline(name) == look), None):
        raise InputError(
            f"The name “{model}” would pass for “{twin}”, which is taken. If that model is yours, type its name "
            "exactly. Otherwise choose a name that differs more."
        )
    if key.strip():
        raise InputError(f"No model is called “{model}” yet. Check the spelling, or clear the key to start a new name.")
    return True


def issue(database: sqlite3.Connection, model: str) -> str:
    """Make the name's key, in place of any that it had."""
    key = secrets.token_hex(16)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    database.execute("INSERT OR REPLACE INTO keys VALUES (?, ?, ?)", (model, _hashed(key), now))
    return key


def reset(path: Path, model: str) -> str:
    """The host's way to give a name a new key: its own was lost or leaked, or it never had one."""
    with reading(path) as database:
        known = [name for name in _names(database) if name not in names.BASELINES]
    if model not in known:
        alike = [name for name in known if names.outline(name) == names.outline(model)]
        listed = phrases.listing((f"“{name}”" for name in alike or known), 20) or "none"
        raise InputError(f"No model that can have a key is called “{model}”. The results file has {listed}.")
    with writing(path) as database:
        return issue(database, model)


def _names(database: sqlite3.Connection) -> dict[str, str | None]:
    """Every name that was ever stored, with the hash of its key if it has one."""
    return dict(database.execute("SELECT DISTINCT model, keys.sha256 FROM submissions LEFT JOIN keys USING (model)"))


def _check_key(model: str, key: str, stored: str | None) -> None:
    if stored is None:
        raise InputError(
            f"The name “{model}” is taken, and has no key: the host stored it, or it is older than keys. "
            "If it is yours, ask the host for a key. Otherwise choose another name."
        )
    if not key.strip():
        raise InputError(
            f"The name “{model}” is taken. If it is yours, give the key from its first upload. "
            "Otherwise choose another name."
        )
    if not secrets.compare_digest(_hashed(key), stored):
        raise InputError(f"That is not the key of “{model}”. If you have lost it, ask the host for a new one.")


def _hashed(key: str) -> str:
    return hashlib.sha256(key.strip().lower().encode(errors="replace")).hexdigest()
