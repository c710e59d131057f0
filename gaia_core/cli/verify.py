"""`verify`: recompute the claims and run the checks."""

from enum import StrEnum
from typing import Annotated

import typer

from gaia_core.cli.common import JsonOption, ReleaseArgument, print_json, print_table, say
from gaia_core.cli.releases import facts, opened


class Reporter(StrEnum):
    gaia = "gaia"


def command(
    release: ReleaseArgument = "published",
    reported: Annotated[
        Reporter | None, typer.Option(case_sensitive=False, help="Check against these figures.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Also exit with 1 when anything is missing.")] = False,
    json: JsonOption = False,
) -> None:
    """Recompute each claim and run each check. Exits with 1 if a claim differs or a check fails."""
    from gaia_core.claims.ledger import summary, verify
    from gaia_core.sources.opening import against_gaia

    loaded = against_gaia(opened(release)) if reported else opened(release)
    ledger = verify(loaded)
    claims, checks = ledger.values(), ledger.checks.values()
    if json:
        keys = ("id", "reported", "value", "n", "status", "detail")
        print_json(
            facts(loaded)
            | {"claims": [{key: getattr(claim, key) for key in keys} for claim in claims]}
            | {"checks": [vars(check) | {"rows": check.rows.to_dict("records")} for check in checks]}
        )
    else:
        say(f"{loaded.label}: {summary(ledger)}.\n")
        rows = (
            (
                c.id,
                c.reported_text,
                c.value_text,
                c.n,
                c.status,
                "" if c.status in ("reproduced", "computed") else c.detail,
            )
            for c in claims
        )
        print_table(("Claim", "Reported", "Recomputed", "n", "Status", "Why"), rows)
        say()
        print_table(("Check", "Status", "Detail"), ((check.id, check.status, check.detail) for check in checks))
    statuses = {claim.status for claim in claims} | {check.status for check in checks}
    raise typer.Exit(1 if statuses & ({"differs", "fail"} | ({"unavailable", "gap"} if strict else set())) else 0)
