"""A graph of a node word, with collocates that mostly precede it on one side and the
rest opposite.
"""

import numpy as np
import pandas as pd
from markupsafe import Markup

from phrasescope.display import glossary, palette
from phrasescope.display.drawing import svg
from phrasescope.display.drawing.typesetting import TextLine
from phrasescope.display.markup import join_markup
from phrasescope.display.text import detect_direction, format_number, format_visible

MAX_COLLOCATES_PER_SIDE = 10
_FONT_SIZE, _ROW_HEIGHT, _TOP_MARGIN, _PADDING = 14, 28, 24, 8
_MIN_DISTANCE, _MAX_DISTANCE = 30, 96


def draw_collocates(node: str, table: pd.DataFrame, measure: str = "log_dice") -> svg.Drawing:
    """Draw `node` and the top rows of `table`, from `collocates`.

    A collocate's distance from `node` decreases as its value in the column `measure` increases.
    """
    table = table.sort_values(measure, ascending=False, kind="stable")
    side = pd.Series(np.where(table["left"] > table["right"], "before", "after"), table.index)
    top_rows = table.assign(side=side).groupby("side").head(MAX_COLLOCATES_PER_SIDE)
    values, rtl = (
        top_rows[measure].to_numpy(),
        detect_direction(" ".join(top_rows["text"])) == "rtl",
    )
    top_rows["strength"] = (values - values.min()) / (np.ptp(values) or 1)

    node_box = _draw_word(node, rtl)
    half_width = (
        node_box.width / 2
        + _MAX_DISTANCE
        + max(_draw_word(text, rtl).width for text in top_rows["text"])
    )
    height = _TOP_MARGIN + _ROW_HEIGHT * top_rows["side"].value_counts().max()
    center_y, edges, labels = (height + _TOP_MARGIN) / 2, [], []
    for side_name, rows in top_rows.groupby("side"):
        sign = -1 if (side_name == "before") != rtl else 1
        anchor_x = half_width + sign * node_box.width / 2
        labels.append(
            svg.render_caption(
                f"mostly {side_name}", anchor_x + sign * _MAX_DISTANCE * 0.8, 12, anchor="middle"
            )
        )
        for rank, row in enumerate(rows.to_dict("records")):
            # Rank 0 is aligned with the node. Later ranks alternate above and below it.
            y = center_y + _ROW_HEIGHT * ((rank + 1) // 2 * (-1) ** rank + (len(rows) + 1) % 2 / 2)
            x = anchor_x + sign * (
                _MAX_DISTANCE - row["strength"] * (_MAX_DISTANCE - _MIN_DISTANCE)
            )
            control_x = anchor_x + sign * _MIN_DISTANCE * 0.6
            path_data = f"M{anchor_x:.1f} {center_y:.1f}"
            path_data += f"C{control_x:.1f} {center_y:.1f} {control_x:.1f} {y:.1f} "
            path_data += f"{anchor_x + sign * _MIN_DISTANCE:.1f} {y:.1f}H{x:.1f}"
            edges.append(_draw_edge(path_data, round(0.8 + 3 * row["strength"], 1)))
            word_box = _draw_word(row["text"], rtl)
            score = f"{glossary.get_label(measure)} {format_number(row[measure])}"
            tooltip = f"{row['count']:,} times; {score}"
            left = x if sign > 0 else x - word_box.width
            labels.append(
                svg.render_group(
                    word_box.body, x=left, y=y, tooltip=tooltip, pick_payload={"text": row["text"]}
                )
            )
    highlighted_node = _draw_word(node, rtl, opacity=0.4)
    labels.append(
        svg.render_group(highlighted_node.body, x=half_width - node_box.width / 2, y=center_y)
    )
    legend = {
        f"nearer and thicker: higher {glossary.get_label(measure)}": _draw_edge("M0 6H18", 3.0)
    }
    return svg.Drawing(join_markup(*edges, *labels), 2 * half_width, height, "Collocates", legend)


def _draw_edge(path_data: str, width: float) -> Markup:
    return svg.render_path(path_data, palette.PHRASES, width, stroke_opacity=0.5)


def _draw_word(text: str, rtl: bool, opacity: float = 0.13) -> svg.Drawing:
    """Draw `text` in a box that starts at x = 0 and is centered on y = 0."""
    line = TextLine(format_visible(text, 22), _FONT_SIZE, rtl)
    width, height = line.width + 2 * _PADDING, _ROW_HEIGHT - 5
    box = svg.render_box(0, -height / 2, width, height, palette.PHRASES, opacity, rx=6)
    return svg.Drawing(
        join_markup(box, svg.render_group(line.draw(5), x=_PADDING)), width, height, text
    )
