from gaia_core.ui import page

page.start("Overview")
