"""Selection of the two sides of a comparison: two document groups, or two corpora."""

import json
from dataclasses import replace
from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import actions, view
from pages.shared.screen.session import get_session
from pages.shared.state import current, prerequisites, url_params, workspaces
from pages.shared.state.workspaces import get_workspace
from pages.shared.widgets import documents
from phrasescope.runtime.caching import cache_in_process
from phrasescope.workspace import Project

SAMPLE_PREFIX = "sample:"


def select_groups(source: ps.DataSource) -> tuple[ps.Side, ps.Side] | None:
    """Render the selectors of groups A and B, and return their sides, or None if one is empty."""
    corpus = ps.get_corpus(source)
    columns = documents.list_varying_columns(corpus)
    column_param = url_params.GROUP_COLUMN.with_options(columns)
    st.selectbox("Group by", columns, width=150, **column_param.bind_widget())
    column, all_values = column_param.get(), corpus.list_values(column_param.get())
    index_by_value = {value: index for index, value in enumerate(all_values)}
    midpoint = len(all_values) // 2
    defaults = (
        (all_values[:midpoint], all_values[midpoint:])
        if documents.is_range(all_values)
        else (all_values[:1], all_values[1:2])
    )

    def serialize_values(values: list[str]) -> str:
        """Return the JSON array `[column, *values]`. A range is reduced to its endpoints."""
        serialized_values = [values[0], values[-1]] if documents.is_range(all_values) else values
        return json.dumps([column, *serialized_values], ensure_ascii=False)

    def parse_values(text: str) -> list[str]:
        name, *values = map(str, json.loads(f"[{text[1:-1]}]"))
        if name != column or not index_by_value.keys() >= set(values):
            raise ValueError(f"{text!r} does not select values of the column {column!r}.")
        if not documents.is_range(all_values):
            return values
        indices = [index_by_value[value] for value in values]
        return all_values[min(indices) : max(indices) + 1]

    selections = []
    for side, param, default in zip("AB", url_params.GROUP_VALUES, defaults, strict=True):
        values_param = param.with_codec(default, parse_values, serialize_values)
        documents.render_value_selector(
            f"Group {side}",
            all_values,
            values_param.get(),
            f"group_{side}_{column}",
            values_param.set,
        )
        selections.append(tuple(values_param.get()))
    return (
        (
            _get_group_side(source, column, selections[0]),
            _get_group_side(source, column, selections[1]),
        )
        if all(selections)
        else None
    )


def select_other_project() -> Project | None:
    """Render the selector of corpus B, and return its project if it has one.

    A sample is mined only when the user selects it. If only the URL names it, render a button.
    """
    workspace, project = workspaces.get_workspace(), current.get_project()
    options = workspace.describe_projects()
    options.pop(project.key, None)
    if not workspaces.is_shared():
        options |= {
            SAMPLE_PREFIX + key: f"Sample: {sample.title}"
            for key, sample in get_workspace().list_samples().items()
        }
    project_param = replace(
        url_params.AGAINST, parse=url_params.AGAINST.with_options([*options, ""]).parse
    )

    def handle_change() -> None:
        if (value := project_param.get()) and value.startswith(SAMPLE_PREFIX):
            actions.run_guarded(_mine_sample, value.removeprefix(SAMPLE_PREFIX), project)

    st.selectbox(
        "Compare this corpus (A) with (B)",
        list(options),
        None,
        options.__getitem__,
        placeholder="Choose a corpus",
        **project_param.bind_widget(on_change=handle_change),
    )
    if not (value := project_param.get()):
        return None
    if not value.startswith(SAMPLE_PREFIX):
        return workspace.find_project(value)
    sample_key = value.removeprefix(SAMPLE_PREFIX)
    if get_session().sample_project_keys.get((sample_key, project.alphabet)) == project.key:
        return project
    mine_sample = partial(_mine_sample, sample_key, project)
    actions.render_button("Mine this sample", sample_key, mine_sample, type="primary")
    return None


def _mine_sample(sample_key: str, project: Project) -> None:
    """Start mining a sample on the alphabet of `project`, and select it as corpus B."""
    with st.spinner("Reading the sample…"):
        corpus = ps.load_sample(sample_key)
        sample_project = workspaces.get_local_workspace().open_corpus(corpus, project.alphabet)
    get_session().sample_project_keys[sample_key, project.alphabet] = sample_project.key
    if sample_project.key != project.key:  # the open project is an option only as a sample
        url_params.AGAINST.set(sample_project.key)


def prepare_corpus_sides(
    source: ps.DataSource, other_project: Project
) -> tuple[ps.Side, ps.Side] | None:
    """Return the sides for `source` and `other_project`, or None while the latter has no analysis.
    In that case, render its mining status.
    """
    with view.display_errors():
        if analysis := current.get_analysis(other_project):
            return _get_corpus_side(source), _get_corpus_side(analysis)
        prerequisites.render_mining_status(other_project)
    return None


@cache_in_process(8)
def _get_group_side(source: ps.DataSource, column: str, values: tuple[str, ...]) -> ps.Side:
    return ps.Side.group(source, column, values)


@cache_in_process(2)
def _get_corpus_side(source: ps.DataSource) -> ps.Side:
    return ps.Side.whole(source)
