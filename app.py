"""The app's entry point and page list. Start it with `phrasescope` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.shared import frame
from pages.shared.screen import download_route, downloads
from pages.shared.screen.page_scripts import PageScriptsMiddleware

# Pages have no icons: Streamlit would fetch each from Google, for the browser's tab.
PAGES = {
    "": {"corpus": "Corpus", "search": "Search", "expressions": "Expressions"},
    "Phrase mining": {
        "convergence": "Convergence",
        "function_words": "Function words",
        "phrases": "Phrases",
        "trees": "Trees",
        "schemes": "Schemes and lexicon",
        "islands": "Islands",
    },
    "Lexical units": {"curves": "Boundary curves", "units": "Units"},
    "Compare": {"methods": "Methods side by side", "corpora": "Groups and trends"},
    "Keep": {"shortlist": "Shortlist", "export": "Export"},
    "Learn": {"how_it_works": "How it works"},
}


def main() -> None:
    pages = {
        group: [
            st.Page(f"pages/{name}.py", title=titles[name], default=name == "corpus")
            for name in titles
        ]
        for group, titles in PAGES.items()
    }
    with downloads.release_unused_downloads():
        frame.run_page(pages)


# `st.App` is required: with a plain script, a direct link to a page would bypass this file.
app = st.App(main, routes=[download_route.ROUTE], middleware=[Middleware(PageScriptsMiddleware)])
