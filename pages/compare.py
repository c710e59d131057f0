"""Is this model better than that one?"""

import streamlit as st

from gaia_core.audit.compare.comparison import compare
from gaia_core.errors import InputError
from gaia_core.ui import page
from gaia_core.ui.audit import comparison, contestants
from gaia_core.ui.widgets import show

view = page.start("Compare models", "a")
a, b, own_model = contestants.choose(view)
if b is None:
    contestants.invitation(a)
    st.stop()

memory = own_model or a  # a visitor's rows are never kept in a shared release
contestants.about(view, a, b, own_model)
try:
    result = memory.memo(compare, a.release, b)
except InputError as error:
    show.alert(str(error), "error")
    st.stop()
headline = st.container(gap="xsmall")
if own_model:
    contestants.onward(own_model)
comparison.targets(memory, a.key, result)
comparison.patients_and_rows(memory, result)
comparison.differences_of_rows(result)
with headline:  # the intervals come last, so that nothing waits on them
    comparison.metrics(memory, result)
