# A certificate and a report for each of the user's own files.


rule certificates:
    input:
        multiext("results/certificates/summary", *TABLE),
        expand(
            "results/certificates/{folder}/{file}",
            folder=USER_FILES,
            file=["classifier.npz", "report.html"],
        ),


rule certify_file:
    """What `pacsvm certify --out` does."""
    input:
        user_inputs,
    output:
        certificate="results/certificates/{folder}/certificate.json",
        classifier="results/certificates/{folder}/classifier.npz",
        page=report(
            "results/certificates/{folder}/report.html",
            caption="../report/certificate.rst",
            category="Your files",
        ),
    log:
        "results/logs/certify_file/{folder}.log",
    wildcard_constraints:
        folder=one_of(USER_FILES),
    group:
        "files"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(
            400,
            lambda wildcards: min(800, 100 * user_megabytes(wildcards))
            + 25 * user_megabytes(wildcards),
        ),
        runtime=minutes(lambda wildcards: 30 + 3 * user_megabytes(wildcards)),
    params:
        code=library_code("certify_file"),
        title=lambda wildcards: USER_FILES[wildcards.folder].title,
        options=user_options,
    script:
        "../../scripts/certify_file.py"


rule summarise_certificates:
    """One table of them all."""
    input:
        certificates=user_certificates,
    output:
        table_files("results/certificates/summary", "summary", "Your files"),
    log:
        "results/logs/summarise_certificates.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(40),
        runtime=minutes(),
    params:
        code=library_code("summarise_certificates"),
        titles=[entry.title for entry in USER_FILES.values()],
    script:
        "../../scripts/summarise_certificates.py"
