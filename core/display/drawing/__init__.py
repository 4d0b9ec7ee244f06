"""Drawing primitives: SVG elements, text layout and legends."""
