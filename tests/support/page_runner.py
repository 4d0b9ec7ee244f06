"""Helpers that run the app's pages in Streamlit's `AppTest`. Requires the `route_pages` fixture."""

import json
import re
from html import unescape
from io import BytesIO
from unittest import mock

import pyarrow as pa
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Block

from pages.shared.state import workspaces
from phrasescope.display import html
from phrasescope.display.text import format_number


def import_analysis(analysis):
    analysis.save(file := BytesIO())
    return workspaces.get_local_workspace().open_file(file)


def _run_app_script():
    import app

    app.main()


def run_page(page, query="", expected_error=None):
    """Run `page` with the URL `query`. Assert that it shows one error message, which contains
    `expected_error`, or none if that is None.
    """
    app = AppTest.from_function(_run_app_script, default_timeout=120)
    app.query_params.update(part.split("=") for part in query.split("&") if part)
    app.session_state["page"] = page
    with mock.patch.object(html, "render_notice", wraps=html.render_notice) as notice:
        app.run()
    error_messages = [call.args[0] for call in notice.call_args_list if "problem" in call.args[1:]]
    assert [expected_error and expected_error in message for message in error_messages] == [
        True
    ] * bool(expected_error), (
        page,
        query,
        error_messages,
    )
    assert not app.exception, (
        f"{page}?{query}: {app.exception[0].value}\n{''.join(app.exception[0].stack_trace[-4:])}"
    )
    assert app.title
    return app


def get_page_text(app):
    """Return the text of the main area, without its title and the sentence that follows it.

    A widget is "[type] label options", and a chart is "[type]" and each column's name and values.
    """
    elements = [element for element in app.main if not isinstance(element, Block)]
    title_index = [element.type for element in elements].index("title")
    return _normalize_spaces(" ".join(map(_get_element_text, elements[title_index + 2 :])))


def find_missing_fragments(app, fragments):
    """Return the `fragments` that do not occur in the page's text as whole-token sequences."""
    text = get_page_text(app)
    return [
        fragment for fragment in fragments if f" {_normalize_spaces(fragment)} " not in f" {text} "
    ]


def _normalize_spaces(text):
    return " ".join(text.replace("␣", " ").split())


def _strip_tags(markup):
    return unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", markup))


def _get_element_text(element):
    proto = element.proto
    match element.type:
        case "html":
            return _strip_tags(proto.body)
        case "markdown" | "caption" | "subheader":
            return proto.body
        case "bidi_component":
            data = json.loads(proto.json or proto.mixed.json or "{}")
            return _strip_tags(data.get("markup", "")) if isinstance(data, dict) else ""
        case "vega_lite_chart":
            tables = [
                pa.ipc.open_stream(dataset.data.data).read_all() for dataset in proto.datasets
            ]
            cells = [
                format_number(cell) if isinstance(cell, int | float) else str(cell)
                for table in tables
                for name, values in table.to_pydict().items()
                for cell in (name, *values)
            ]
        case _ if hasattr(element, "label"):
            cells = [element.label, *getattr(element, "options", ())]
        case _:
            return ""
    return " ".join([f"[{element.type}]", *cells])
