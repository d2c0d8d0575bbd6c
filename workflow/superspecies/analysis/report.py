"""One self-contained page of the study's figures and tables, with their captions."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from superspecies.analysis.captions import read_caption
from superspecies.analysis.numbering import numbered_title
from superspecies.analysis.offline_data import OfflineData
from superspecies.analysis.provenance import git_commit, package_versions

DATA_FILES = "report.html.jinja"
MOST_ROWS_UNFOLDED = 24
MOST_ROWS = 500
MOST_COLUMNS = 12  # a wider table states its constant columns once, in the caption
_ABBREVIATIONS = re.compile(r"\b(toa|tom|rmse|nrmse|nmb)\b")


@dataclass(frozen=True)
class Item:
    file: str  # relative to the report
    title: str
    caption: str
    image: str = ""  # a figure, in base64
    table: pd.DataFrame | None = None  # as text
    numeric: tuple[bool, ...] = ()  # by column
    rows: int = 0


def rounded(value: float) -> str:
    """Three significant figures; from 100 to a billion, the nearest whole number."""
    text = f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value + 0.0:.3g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def _heading(column: str) -> str:
    if not re.fullmatch(r"[a-z0-9_]+", column):
        return column  # a name, such as that of a class
    words = re.sub(r"_percent$", " (%)", column).replace("_", " ")
    return _ABBREVIATIONS.sub(lambda match: match[0].upper(), words)


def _cell(text: str) -> str:
    is_number = re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", text)
    return rounded(float(text)) if is_number else text


def load_item(path: Path) -> Item:
    file = f"{path.parent.name}/{path.name}"
    title, caption = read_caption(path)
    title = numbered_title(path, title)
    if path.suffix == ".png":
        return Item(file, title, caption, image=base64.b64encode(path.read_bytes()).decode())
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    if "data" in table and all(origin in caption for origin in table["data"].unique()):
        table = table.drop(columns="data")
    table = table.loc[:, (table != "").any() | table.empty]
    constant = table.columns[table.nunique() == 1]
    if len(table.columns) > MOST_COLUMNS and len(table) > 2 and len(constant):
        stated = "; ".join(f"{_heading(name)}: {_cell(table[name][0])}" for name in constant)
        caption, table = f"{caption} In every row, {stated}.", table.drop(columns=constant)
    numeric = table.apply(pd.to_numeric, errors="coerce").notna().any()
    text = table.head(MOST_ROWS).map(_cell).rename(columns=_heading)
    return Item(file, title, caption, table=text, numeric=tuple(numeric), rows=len(table))


def render_report(
    sections: dict[str, list[Path]],
    skipped: dict[str, str],
    notes: list[str],
    data: OfflineData,
    config: dict,
) -> str:
    """`sections` holds each section's figures and tables, in order; the template has its text."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(DATA_FILES).render(
        sections={name: [*map(load_item, paths)] for name, paths in sections.items() if paths},
        skipped=skipped,
        notes=notes,
        data=data,
        config=config,
        config_text=yaml.safe_dump(
            config, allow_unicode=True, sort_keys=False, default_flow_style=None, width=100
        ),
        versions=package_versions(),
        commit=git_commit(),
        most_rows_unfolded=MOST_ROWS_UNFOLDED,
    )
