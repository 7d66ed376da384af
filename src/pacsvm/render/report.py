"""report.html: one page that needs no other file. Its text is in report.html.j2."""

import base64
import io
import platform
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from pacsvm.certificates.issuing import Evidence
from pacsvm.core.certificate import Certificate
from pacsvm.render.certificate_figures import margins_figure, terms_figure, trace_figure
from pacsvm.render.statement import comparisons

_TERMS = {
    "errors": "errors on the bound part",
    "gibbs_error": "the randomised classifier's error there",
    "kl": "KL divergence from the prior",
    "mu": "distance μ of the posterior's mean",
    "temperature": "temperature λ",
    "log_weight": "log weight ln W",
    "scale": "scale η of the returned run",
}


def report_page(
    certificate: Certificate, evidence: Evidence, name: str, reading: str, command: str
) -> str:
    figures = {
        "terms": terms_figure(certificate),
        "margins": margins_figure(evidence.margins),
    }
    if evidence.trace is not None:
        figures["trace"] = trace_figure(evidence.trace, certificate.bound_rows)
    packages = ("pacsvm", "numpy", "scipy", "scikit-learn", "pandas", "numba")
    source = Path(__file__).with_suffix(".html.j2").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(source).render(
        certificate=certificate,
        comparisons=comparisons(certificate),
        terms={_TERMS[term]: value for term, value in certificate.terms.items()},
        pictures={key: _data_uri(figure) for key, figure in figures.items()},
        name=name,
        reading=reading,
        command=command,
        versions=[f"Python {platform.python_version()}", *(f"{p} {version(p)}" for p in packages)],
    )


def _data_uri(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=200)
    return "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
