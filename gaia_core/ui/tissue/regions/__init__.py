"""A patient's regions and cells, on the page that traces them."""
