# A certificate and a report for each of the user's own files.

ENTRIES = {entry.folder: entry for entry in CONFIG.certificates}
PREDICTIONS = [folder for folder, entry in ENTRIES.items() if entry.source == "predictions"]
CLASSIFIERS = [folder for folder in ENTRIES if folder not in PREDICTIONS]
CERTIFICATES = expand(results("certificates/{folder}/certificate.json"), folder=ENTRIES)


rule certificates:
    """A certificate and a report for each file under `certificates`, and a summary."""
    input:
        multiext(results("certificates/summary"), *TABLE),
        CERTIFICATES,
        expand(results("certificates/{folder}/report.html"), folder=ENTRIES),
        expand(results("certificates/{folder}/classifier.npz"), folder=CLASSIFIERS),


rule certify_file:
    """What `pacsvm certify --out` does. It shares no cluster job, so it fails alone."""
    input:
        lambda wildcards: list(map(ADAPTER.users_file, ENTRIES[wildcards.folder].files)),
    output:
        certificate=results("certificates/{folder}/certificate.json"),
        page=reported("certificates/{folder}/report", [".html"], "certificate", "Your files")[0],
        classifier=results("certificates/{folder}/classifier.npz"),
    wildcard_constraints:
        folder=one_of(CLASSIFIERS),
    resources:
        **asking(lambda wildcards: COSTS.certificate(ENTRIES[wildcards.folder].file)),
    params:
        title=lambda wildcards: ENTRIES[wildcards.folder].shown_name,
        request=lambda wildcards: CONFIG.request(ENTRIES[wildcards.folder]),
        paths_in_report=lambda wildcards: [CONFIG.results, *ENTRIES[wildcards.folder].files],
    script:
        "../../scripts/certify_file.py"


use rule certify_file as certify_predictions with:
    output:
        certificate=results("certificates/{folder}/certificate.json"),
        page=reported("certificates/{folder}/report", [".html"], "certificate", "Your files")[0],
    wildcard_constraints:
        folder=one_of(PREDICTIONS),


rule summarise_certificates:
    """One table of them all."""
    input:
        certificates=lambda wildcards: CERTIFICATES or no_certificates(),
    output:
        reported("certificates/summary", TABLE, "summary", "Your files"),
    resources:
        **SMALL,
    params:
        titles=lambda wildcards: [entry.shown_name for entry in ENTRIES.values()],
    script:
        "../../scripts/summarise_certificates.py"
