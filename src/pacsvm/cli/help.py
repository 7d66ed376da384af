"""The help of `pacsvm certify`, with its options grouped by task."""

from typing import Any

from pacsvm.cli.flags import CheckingRepeats

_READING = "Read the file"  # takes every option that is not listed
_TASKS = {
    "State what must hold": "require cost by against abstain prevalence threshold delta",
    "Certify a model's predictions or scores": "predicted score positive",
    "Fit a classifier, and certify that": "method kernel class_weight impute text seed",
    "Certify a LIBSVM model": "model unseen trained_on kernel_choices",
    "Say how the rows were collected": "group repeats_are_real harmless",
    _READING: "label where map count skip_unlabelled drop categorical",
    "Keep the result": "out as_json title help",
}
_EXAMPLES = {
    "Fit a classifier on several rows a patient, and write a report:": (
        "pacsvm certify visits.csv --label ill --group patient --out result"
    ),
    "Pass or fail another model's predictions, at each site:": (
        "pacsvm certify log.csv --label truth --predicted answer \\\n"
        "      --by site --require error=0.1"
    ),
}


class GroupedByTask(CheckingRepeats):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        records = {one.name: one.get_help_record(ctx) for one in self.get_params(ctx)}
        sections = {"Arguments": [records.pop("data")]}
        for task, names in _TASKS.items():
            sections[task] = [records.pop(name) for name in names.split()]
        sections[_READING] += records.values()
        for title, lines in sections.items():
            with formatter.section(title):
                formatter.write_dl(lines)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Examples"):
            for purpose, command in _EXAMPLES.items():
                formatter.write(f"  {purpose}\n    {command}\n")
