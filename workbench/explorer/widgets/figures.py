"""A figure on the screen."""

from typing import Any

import ipywidgets as w

from workbench.explorer.widgets.layout import Text, set_visible, styled


class FigureView(w.VBox):
    """`figure` is the figure on show, or None. It shrinks to fit, and follows the theme."""

    def __init__(self, empty: str = "") -> None:
        self.image = styled(w.Image(format="svg+xml"), "wb-figure")
        self.placeholder = Text(kind="empty")
        super().__init__([self.image, self.placeholder])
        self.clear(empty)

    def show(self, figure: Any) -> None:
        self.image.value = figure.to_svg().encode()
        self.figure = figure
        self.placeholder.show("")
        set_visible(self.image, True)

    def clear(self, text: str = "") -> None:
        self.figure = None
        self.placeholder.show(text)
        set_visible(self.image, False)
