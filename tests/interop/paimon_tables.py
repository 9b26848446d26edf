"""Paimon tables that Lakelet and Spark share."""


class InPaimon:
    """Lakelet in the catalog `paimon`, where the fixtures `paimon2` and `paimon09` work too."""

    def __init__(self, lakelet):
        self._lakelet = lakelet

    def __getattr__(self, method):
        return lambda text: getattr(self._lakelet, method)(f"USE paimon; {text}")

    def path(self, table="t"):
        return self._lakelet.warehouse / "default.db" / table


def create(options, columns="k INT, v INT, p STRING", partitioned=True, name="t"):
    pairs = ", ".join(f"'{key}' = '{value}'" for key, value in options.items())
    return (
        f"CREATE TABLE {name} ({columns})"
        + (" PARTITIONED BY (p)" if partitioned else "")
        + (f" TBLPROPERTIES ({pairs})" if options else "")
    )


def values(rows):
    return ", ".join(str(tuple(row)).replace("None", "NULL") for row in rows)
