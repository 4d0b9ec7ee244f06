"""A color for each method and role, after Okabe and Ito. All are visible on white and on black."""

from phrasescope import segmenters

PHRASES = segmenters.get_segmenter("phrases").colour
DICE = segmenters.get_segmenter("dice").colour
GRAVITY = segmenters.get_segmenter("gravity").colour
FUNCTION_WORD = "#009E73"
GOLD = segmenters.GOLD_COLOUR
OVERLAP = "#F2C200"
ISLAND = "#D55E00"
MUTED = "#8A8F98"

SIDES = ("#3D9FCB", "#D55E00")
SERIES = (PHRASES, ISLAND, FUNCTION_WORD, GRAVITY, DICE, MUTED)
