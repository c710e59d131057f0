"""Write `data/example` anew."""

from gaia_core.files.atomic import write_bytes
from gaia_core.paths import DATA
from gaia_core.sources.example import example_files

for name, data in example_files().items():
    write_bytes(DATA / "example" / name, data)
