"""The built-in releases: download, import of Gaia's public files, and the simulated example."""

BUILT_IN = ("published", "published-earlier", "example")
