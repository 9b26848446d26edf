import pytest


@pytest.fixture(params=["cow", "mor"])
def create(request, lakelet):
    """Creates a table of each type in turn; by default `t`, with key `id` and ordering `ts`."""

    def create_table(
        columns="id INT, name STRING, ts INT",
        *,
        name="t",
        by=None,
        key="id",
        ordering="ts",
        rows="",
    ):
        properties = {"type": request.param, "primaryKey": key, "preCombineField": ordering}
        listed = ", ".join(f"{k} = '{v}'" for k, v in properties.items() if v)
        partitioned = f"PARTITIONED BY ({by})" if by else ""
        insert = f"INSERT INTO {name} VALUES {rows}" if rows else ""
        lakelet.sql(
            f"CREATE TABLE {name} ({columns}) USING hudi {partitioned} TBLPROPERTIES ({listed});"
            + insert
        )

    return create_table
