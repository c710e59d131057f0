"""`verify`: recompute the claims and run the checks."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from gaia_core.cli.common import JsonOption, ReleaseArgument, VerboseOption, print_json, print_table, say
from gaia_core.cli.releases import facts, opened

if TYPE_CHECKING:
    from gaia_core.audit.ledger import Ledger


class Reporter(StrEnum):
    gaia = "gaia"


def command(
    release: ReleaseArgument = "published",
    reported: Annotated[
        Reporter | None, typer.Option(case_sensitive=False, help="Check against these figures.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Also exit with 1 when anything is missing.")] = False,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Recompute each claim and run each check. Exits with 1 if a claim differs or a check fails."""
    from gaia_core.audit.ledger import summary
    from gaia_core.audit.verify import verify
    from gaia_core.built_in.opening import against_gaia

    audited = opened(release, verbose)
    audited = against_gaia(audited) if reported else audited
    ledger = verify(audited)
    claims, checks = ledger.values(), ledger.checks.values()
    if json:
        keys = ("id", "reported", "value", "n", "status", "detail")
        print_json(
            facts(audited)
            | {"claims": [{key: getattr(claim, key) for key in keys} for claim in claims]}
            | {"checks": [vars(check) | {"rows": check.rows.to_dict("records")} for check in checks]}
        )
    else:
        say(f"{audited.label}: {summary(ledger)}.\n")
        _print(ledger)
    statuses = {claim.status for claim in claims} | {check.status for check in checks}
    raise typer.Exit(1 if statuses & ({"differs", "fail"} | ({"unavailable", "gap"} if strict else set())) else 0)


def _print(ledger: "Ledger") -> None:
    from gaia_core.audit.ledger import listed

    shown, rest = listed(ledger)
    shown.sort(key=lambda claim: claim.value is None and not claim.figure)  # what it neither holds nor reports is last
    rows, above = [], ""
    for claim in shown:
        detail = "" if claim.status in ("reproduced", "computed") else claim.detail
        detail = f"{detail} {claim.declared.by_chance}".strip()
        why, above = "As above." if detail and detail == above else detail, detail
        rows.append((claim.id, claim.reported_text, claim.value_text, claim.n, claim.status, why))
    print_table(("Claim", "Reported", "Recomputed", "n", "Status", "Note"), rows)
    say(f"{rest} --json lists them all.\n" if rest else "")
    print_table(("Check", "Status", "Detail"), ((item.id, item.status, item.detail) for item in ledger.checks.values()))
