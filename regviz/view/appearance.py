"""The look and language of Qt's own widgets."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from regviz.charts.style.theme import EM, THEMES, Theme
from regviz.language import LANGUAGES, language_of, set_language
from regviz.view.painting.text import font

_STYLE = """
QSlider {{ min-height: 20px; }}
QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {rule}; }}
QSlider::sub-page:horizontal {{ border-radius: 2px; background: {l2}; }}
QSlider::sub-page:horizontal:disabled {{ background: {rule}; }}
QSlider::handle:horizontal {{
    width: 12px; margin: -6px 0; border-radius: 8px; border: 2px solid {muted}; background: {paper};
}}
QSlider::handle:horizontal:hover {{ border-color: {l2}; }}
QSlider::handle:horizontal:focus {{ border-color: {text}; background: {l2}; }}
QSlider::handle:horizontal:disabled {{ border-color: {rule}; }}
QPushButton {{ padding: 4px 9px; border: 1px solid {rule}; border-radius: 5px; background: {paper}; }}
QPushButton:hover {{ border-color: {muted}; }}
QPushButton:pressed, QPushButton:checked {{ background: {rule}; }}
QPushButton:focus {{ padding: 3px 8px; border: 2px solid {l2}; }}
QPushButton:disabled {{ color: {muted}; background: {chrome}; }}
QPushButton[primary="true"]:enabled {{ color: {paper}; background: {l2}; border-color: {l2}; }}
QPushButton[primary="true"]:focus {{ border-color: {text}; }}
QTabBar#workspaces::tab {{ padding: 6px 10px; border: none; border-bottom: 2px solid transparent; color: {muted}; }}
QTabBar#workspaces::tab:hover {{ color: {text}; }}
QTabBar#workspaces::tab:selected {{ color: {text}; border-bottom-color: {l2}; }}
QTabBar#workspaces::tab:selected:focus {{ background: {rule}; }}
QScrollBar:vertical {{ width: 8px; background: transparent; }}
QScrollBar::handle:vertical {{ min-height: 30px; margin: 2px; border-radius: 2px; background: {muted}; }}
QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: transparent; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QLabel[role="heading"] {{ color: {muted}; font-weight: bold; margin-top: 3px; }}
QLabel[role="question"] {{ font-weight: bold; }}
QToolButton#more-settings {{ border: none; color: {muted}; }}
QToolButton#more-settings:hover, QToolButton#more-settings:focus {{ color: {l2}; }}
QTabBar#workspaces::tab:disabled {{ color: {disabled}; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="error"] {{ color: {error}; }}
QFrame[role="card"] {{ background: {paper}; border: 1px solid {rule}; border-radius: 6px; }}
QFrame[role="notice"] {{ background: {paper}; border: 1px solid {l2}; border-left-width: 4px; }}
QFrame[role="alert"] {{ background: {paper}; border: 1px solid {error}; border-left-width: 4px; }}
"""
_ROLES = {
    "chrome": ("Window", "AlternateBase"),
    "field": ("Base", "Button"),
    "paper": ("ToolTipBase", "HighlightedText"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "l2": ("Highlight", "Accent", "Link"),
}


def chosen_theme(choice: str) -> Theme:
    """Return the theme for a choice of light, dark or system."""
    if choice in THEMES:
        return THEMES[choice]
    return THEMES["dark" if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"]


def apply_theme(theme: Theme, zoom: float = 1.0) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    look = f"{theme.is_dark} {zoom}"
    if app.property("look") == look:
        return
    style_sheet = _STYLE.format(**theme.inks, disabled="#60" + theme["muted"][1:])  # translucent
    if app.property("look") is None:
        app.setStyle("Fusion")
        app.setStyleSheet(style_sheet)  # the first one brings back the system's fonts for menus and tooltips
    app.setProperty("look", look)
    palette = QPalette(QColor(theme["chrome"]))
    for ink, roles in _ROLES.items():
        for role in (QPalette.ColorRole[name] for name in roles):
            palette.setColor(role, QColor(theme[ink]))
            if ink == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme["muted"]))
    app.setPalette(palette)
    face = QFont(font(round(EM * zoom)))
    face.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    app.setFont(face)
    app.setStyleSheet(style_sheet)


@cache
def _qt_chinese() -> QTranslator:
    translator = QTranslator(QApplication.instance())
    translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def apply_language(choice: str) -> None:
    """Switch regviz and Qt to the language with this code, or for any other choice to the system's."""
    code = choice if choice in LANGUAGES else language_of(QLocale.system().uiLanguages()[0])
    set_language(code)
    QApplication.removeTranslator(_qt_chinese())
    if code == "zh":
        QApplication.installTranslator(_qt_chinese())
