"""The record of a bound, which is also what certificate.json holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, ClassVar, Literal

from pacsvm.certificates.claims.results import Claim, ClassRates, FixedSequence, RowsFile, Status
from pacsvm.certificates.record.codes import SHORTCOMINGS, migrated_findings
from pacsvm.certificates.record.notebook import notebook_html
from pacsvm.certificates.record.sentences import claim_sentence, verdict_lines
from pacsvm.core.findings import Finding
from pacsvm.core.options import Delta, Natural, Probability

FORMAT = 4
_LISTS = {"per_class": ClassRates, "claims": Claim, "findings": Finding}
NEW_IN_CLAIMS = ("status", "by", "pair", "intervals")  # of format 4
_NEW_IN_FORMAT = {
    3: (
        *("format", "title", "threshold", "passed", "claims"),
        *("walk", "prior_share", "rows_file", "seal"),
    ),
    4: ("findings", "is_draw", "threshold_subgroup", "threshold_by", "status"),
}


class Terms(Mapping[str, float]):
    """A mapping that cannot be changed, and that can be pickled and hashed."""

    def __init__(self, values: Mapping[str, float]) -> None:
        self._values = dict(values)

    def __getitem__(self, name: str) -> float:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return repr(self._values)


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """An upper bound on a classifier's true error. docs/certificates.md describes every field.

    Attributes
    ----------
    bound, delta : the bound on the error of ``predict``, and the chance that it fails
    kind : "certificate"; or "estimate", with the reason first among the ``warnings``
    passed : whether the requirements are shown; None without any. The certificate itself is false
        if this is False.
    status : "shown", "refuted" or "undecided"; None without requirements
    claims : each with its ``name``, ``by``, ``subgroup``, ``observed``, ``bound``, ``limit``,
        ``met`` and ``status``
    findings : each assumption, doubt and warning, with its ``code``, ``kind`` and ``text``

    Examples
    --------
    >>> import pacsvm
    >>> labels = ["a", "b"] * 150
    >>> certificate = pacsvm.certify_predictions(labels, labels, require={"error": 0.01})
    >>> certificate.kind, certificate.passed, certificate.claims[0].name
    ('certificate', True, 'error')
    """

    bound: Probability
    randomised_bound: Probability | None
    delta: Delta
    kind: Literal["certificate", "estimate"]  # the reason for an estimate is among the warnings
    method: str
    covers: str
    theorem: str
    terms: Mapping[str, int | float]
    rows: Natural
    prior_rows: Natural
    bound_rows: Natural
    seed: Natural | None
    data_hash: str
    holdout_bound: Probability | None
    majority_error: Probability
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    # A record of pacsvm 0.1 has none of the rest.
    version: str | None = None
    observed_error: Probability | None = None
    groups: Natural | None = None
    per_class: tuple[ClassRates, ...] = ()
    # The same claim may be reached through another file or container.
    request: Mapping[str, Any] | None = field(default=None, compare=False)
    classifier_hash: str | None = field(default=None, compare=False)
    # A record of pacsvm 0.2 has none of the rest.
    format: Natural = 0  # then 1 or 2, by the fields above
    title: str | None = None
    threshold: float | None = None
    passed: bool | None = None
    claims: tuple[Claim, ...] = ()
    walk: FixedSequence | None = None
    prior_share: Probability | None = None
    rows_file: RowsFile | None = field(default=None, compare=False)
    seal: str | None = field(default=None, compare=False)
    # A record of pacsvm 0.3 has none of the rest.
    findings: tuple[Finding, ...] = ()  # the assumptions and the warnings, with their codes
    is_draw: bool = False  # the classifier is the sampler's draw
    threshold_subgroup: str | None = None  # whose rows kept the threshold from going further
    threshold_by: str | None = None  # that subgroup's column
    status: Status | None = None
    _report_data: ClassVar[Any] = (
        None  # one that was result in Python carries it, for write_results
    )

    def __post_init__(self) -> None:
        put = partial(object.__setattr__, self)  # JSON's lists and mappings become frozen values
        put("format", self.format or (1 if self.request is None else 2))
        put("terms", Terms(self.terms))
        for name in ("assumptions", "warnings"):
            put(name, tuple(getattr(self, name)))
        for name, kind in _LISTS.items():
            items = getattr(self, name)
            put(name, tuple(item if type(item) is kind else kind(**item) for item in items))
        put("walk", self.walk and FixedSequence(**self.walk))
        put("rows_file", self.rows_file and RowsFile(**self.rows_file))
        if self.format < 4:
            put("findings", tuple(migrated_findings(self.assumptions, self.warnings)))
            put("is_draw", self.covers.endswith("the sampler returned"))
            put("claims", tuple(replace(c, status=self._older_status(c.met)) for c in self.claims))
            put("status", self._older_status(self.passed))

    def _older_status(self, is_met: bool | None) -> Status | None:
        if is_met is None:
            return None
        return "shown" if is_met and self.kind == "certificate" else "undecided"

    def texts_of(self, *codes: str) -> list[str]:
        return [finding.text for finding in self.findings if finding.code in codes]

    @property
    def source(self) -> str:
        """Is "fit", "estimator", "model" or "predictions". Before pacsvm 0.3 it is only implied."""
        request = self.request or {}
        if "source" in request:
            return str(request["source"])
        if self.prior_rows:
            return "fit"
        return "model" if request.get("predicted") is None else "predictions"

    @property
    def may_abstain(self) -> bool:
        return (self.request or {}).get("abstain") is not None

    @property
    def is_before_0_4(self) -> bool:
        return self.version is None or self.version.startswith(("0.1.", "0.2.", "0.3."))

    def to_dict(self) -> dict[str, Any]:
        """The fields that its format has, ready for ``json.dumps``."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["terms"] = dict(self.terms)
        for name in _LISTS:
            values[name] = [dict(vars(item)) for item in values[name]]
        for claim in values["claims"]:
            claim["intervals"] = list(map(dict, claim["intervals"]))
            for name in NEW_IN_CLAIMS if self.format < 4 else ():
                del claim[name]
        for name in ("walk", "rows_file"):
            values[name] = None if values[name] is None else dict(values[name])
        later = [n for since, names in _NEW_IN_FORMAT.items() if since > self.format for n in names]
        return {name: value for name, value in values.items() if name not in later}

    def __bool__(self) -> bool:
        """False if requirements were given and are not shown."""
        return self.passed is not False

    def _repr_html_(self) -> str:
        return notebook_html(self)

    def __str__(self) -> str:
        return " ".join([*verdict_lines(self), claim_sentence(self), *self.texts_of(*SHORTCOMINGS)])
