# How a target asks for a published folder, and when the rule `publish` is due.
# docs/architecture.md explains the markers and the trigger.

import time

from pacsvm.pipeline.dates import DUE, NEVER_DUE, Markers, put_in_order, set_date
from pacsvm.pipeline.publications import Publication
from pacsvm.pipeline.publishing import RECORD

MARKERS = Markers(CACHE.on_disk)
PUBLICATIONS, NOT_CURRENT = {}, []


def publish_as(folder, files, parts=()):
    """Say which cached files make up results/FOLDER."""
    PUBLICATIONS[folder] = Publication(CACHE, folder, files, parts)
    MARKERS.create(folder)


def published(folder):
    """The inputs of a rule that needs results/FOLDER."""
    return [lambda wildcards: result_and_marker(folder), lambda wildcards: made_files(folder)]


def result_and_marker(folder):
    return [*cached_result(folder), local(MARKERS.published(folder))]


def folder_of(wildcards):
    """A file that only other settings published must not pass for a source file."""
    if wildcards.file not in FOLDER_OF:
        stop(f"{CACHE.on_disk / wildcards.file} is left from other settings. These do not make it.")
    return FOLDER_OF[wildcards.file]


def made_files(folder):
    """Those of the user's files that `download_dataset` makes, or another workflow."""
    as_in_rules = Places(module_prefix=rules.show_prefix.input[0].removesuffix("path")).local
    return [
        file
        for file in PUBLICATIONS[folder].configured_files
        if any(one.is_producer(str(as_in_rules(file))) for one in workflow.rules)
    ]


def cached_result(folder):
    publication = PUBLICATIONS[folder]
    for one in (*publication.parts, folder):
        if made_files(one):
            checkpoints.await_made_files.get(folder=one)
    used_by([publication])
    return inputs_from(publication.files)


def used_by(publications):
    try:
        return [folder for publication in publications for folder in publication.job_folders]
    except (ValueError, OSError) as error:
        stop(error)


def inputs_of_publish(wildcards):
    """The rule is due unless the folder already holds the result."""
    publication, files = PUBLICATIONS[wildcards.folder], cached_result(wildcards.folder)
    for folder in publication.parts:
        files += result_and_marker(folder)
    date = put_in_order(publication.entries)
    if publication.is_current():  # another workflow's rules can then depend on the marker's date
        record = CACHE.on_disk / wildcards.folder / RECORD
        date = min(max(date, record.stat().st_mtime), time.time())
    else:
        date = DUE
        if publication.warning() and publication not in NOT_CURRENT:
            NOT_CURRENT.append(publication)
            logger.warning(publication.warning())
    set_date(MARKERS.published(wildcards.folder), date)
    return [*files, local(MARKERS.trigger)]


def inputs_of_await_made_files(wildcards):
    """The rule is due if one of the files is missing, and follows any job that makes one again."""
    files = made_files(wildcards.folder)
    are_there = all(PLACES.stored(file).exists() for file in files)
    set_date(MARKERS.ready(wildcards.folder), NEVER_DUE if are_there else DUE)
    return [*files, local(MARKERS.trigger)]
