"""Change queries, with results in a form that every engine shares."""

import json

from drivers.rows import sort_rows


def changes_of(table, kind, begin="earliest", end=None):
    bounds = ", ".join(f"'{bound}'" for bound in (begin, end) if bound)
    return f"hudi_table_changes('{table}', '{kind}', {bounds})"


def feed(rows):
    """Parses the images of `op, ts_ms, before, after`.

    Java may leave out null columns, and Hudi 0.15.0 adds the meta columns to some images.
    """

    def image(text):
        record = json.loads(text or "null")
        if record is None:
            return None
        return {k: v for k, v in record.items() if v is not None and not k.startswith("_hoodie_")}

    return sort_rows((op, time, image(before), image(after)) for op, time, before, after in rows)


def read_feed(engine, table, begin="earliest", end=None):
    source = changes_of(table, "cdc", begin, end)
    return feed(engine.sorted_rows(f"SELECT op, ts_ms, before, after FROM {source}"))


def commit_files(table):
    """The completed commits of the active timeline, oldest first."""
    timeline = table / ".hoodie/timeline"
    return sorted((timeline if timeline.is_dir() else table / ".hoodie").glob("*commit"))


def requested_time(commit_file):
    return commit_file.stem.split("_")[0]


def position(commit_file):
    """What a reader saves after a commit: its completion time from version 8 on."""
    return commit_file.stem.split("_")[-1]
