"""A Vega-Lite chart as SVG, drawn without a browser."""

import subprocess
import sys
from functools import cache
from typing import Any

import vl_convert

_TRIAL = (
    "import resource, vl_convert; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
    "vl_convert.vegalite_to_svg({'mark': 'point', 'data': {'values': []}})"
)
NOT_DRAWN = "This chart is not drawn: its renderer does not start under the limit that is set on memory (ulimit -v)."


def to_svg(spec: dict[str, Any]) -> str | None:
    """The chart as SVG, or None where the renderer cannot start: show `NOT_DRAWN` then. No address is ever opened."""
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]) if _can_start() else None


@cache
def _can_start() -> bool:
    """The renderer reserves tens of GB of addresses, and kills its process if it may not. So another tries first."""
    if sys.platform == "win32":
        return True
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    if all(limit == resource.RLIM_INFINITY for limit in limits):
        return True
    return subprocess.run([sys.executable, "-P", "-c", _TRIAL], capture_output=True, check=False).returncode == 0
