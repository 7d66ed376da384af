"""What `pacsvm predict` prints and writes."""

from collections.abc import Sequence

from pacsvm.core.wording import escape_controls
from pacsvm.data.names import unique_names
from pacsvm.data.unlabelled import NewRows
from pacsvm.render.tables import Value, csv_text


def label_lines(labels: Sequence[Value]) -> str:
    """Each as it was written, but for the characters that would break its line."""
    texts = {label: escape_controls(str(label)) for label in set(labels)}
    return "\n".join(map(texts.__getitem__, labels))


def predictions_csv(rows: NewRows, labels: Sequence[Value]) -> str:
    first, last, *kept = unique_names(["line", "prediction", *rows.kept])
    records = zip(rows.lines.tolist(), *rows.kept.values(), labels, strict=True)
    return csv_text([[first, *kept, last], *records])
