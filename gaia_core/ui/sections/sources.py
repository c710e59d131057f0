"""Where a release's rows came from."""

from collections.abc import Iterable

from markupsafe import Markup

from gaia_core.release.manifest import Origin
from gaia_core.text.markup import link
from gaia_core.ui.widgets import show


def origins(found: Iterable[Origin]) -> None:
    code = Markup("<code>{}</code>")
    files = {origin.sha256: origin for origin in found}.values()
    cells = (
        (
            link(item.file.rpartition("/")[2], item.url),
            Markup("{} {}").format(code.format(item.commit[:7]), item.note),
            code.format(item.sha256),
        )
        for item in files
    )
    show.facts(("File", "Commit", "SHA-256"), cells)
