"""The Expressions page: ranked expressions, names, lexical bundles and frames."""

import streamlit as st

from pages.shared.screen import view
from pages.shared.state import url_params
from pages.shared.views import bundle_view, expression_view
from pages.shared.widgets import lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import glossary

LIST_LABELS = {**expression_view.LIST_LABELS, "bundles": "Bundles", "frames": "Frames"}
GLOSSARY_TERMS = {"bundles": "bundle", "frames": "frame"}

view.render_heading(
    "Expressions",
    glossary.get_definition(GLOSSARY_TERMS.get(url_params.LIST.get() or "", "score")).replace(
        "*", "\\*"
    ),
)
with (toolbar := st.container(horizontal=True, vertical_alignment="center")):
    list_name = render_switch(
        url_params.LIST, LIST_LABELS, "List", on_change=lists.reset_list_and_sort
    )
(bundle_view if list_name in GLOSSARY_TERMS else expression_view).render_view(list_name, toolbar)
