"""Serves one Spark JVM on a Unix socket: spark_server.py SOCKET SETTINGS_AS_JSON.

It is a process of its own because each Hudi release needs another `pyspark`. Each connection gets
its own Spark session, and they run side by side. The server exits when told to, or after ten
minutes without a connection.
"""

from __future__ import annotations

import contextlib
import json
import os
import pickle
import socketserver
import sys
import threading
import time
import traceback
from typing import Any

from pyspark.sql import DataFrame, SparkSession, types

from drivers.rows import Row, map_key, scalar, single_precision

IDLE_SECONDS = 600


def _value(value: Any, kind: types.DataType) -> Any:
    if value is None:
        return None
    if isinstance(kind, types.StructType):
        return {f.name: _value(item, f.dataType) for f, item in zip(kind, value, strict=True)}
    if isinstance(kind, types.MapType):
        return {
            map_key(_value(key, kind.keyType)): _value(item, kind.valueType)
            for key, item in value.items()
        }
    if isinstance(kind, types.ArrayType):
        return [_value(item, kind.elementType) for item in value]
    return scalar(single_precision(value) if isinstance(kind, types.FloatType) else value)


def _collect(frame: DataFrame) -> tuple[list[str], list[Row]]:
    kinds = [field.dataType for field in frame.schema]
    return frame.columns, [tuple(map(_value, row, kinds)) for row in frame.collect()]


def _call(session: SparkSession, source: str, name: str, arguments: tuple[Any, ...]) -> Any:
    namespace: dict[str, Any] = {}
    exec("from __future__ import annotations\n" + source, namespace)
    result = namespace[name](session, *arguments)
    return _collect(result) if isinstance(result, DataFrame) else result


class Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    timeout = 5

    def __init__(self, path: str, spark: SparkSession) -> None:
        super().__init__(path, Connection)
        self.path = path
        self.spark = spark
        self.connections: set[Connection] = set()
        self.last_used = time.monotonic()
        self.stopping = threading.Lock()

    def handle_timeout(self) -> None:
        if self.connections:
            self.last_used = time.monotonic()
        elif time.monotonic() - self.last_used > IDLE_SECONDS:
            self.stop()

    def stop(self) -> None:
        with self.stopping:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(self.path)
            jvm = self.spark.sparkContext._gateway.proc
            jvm.kill()
            jvm.wait()
            os._exit(0)


class Connection(socketserver.StreamRequestHandler):
    server: Server

    def handle(self) -> None:
        self.server.connections.add(self)
        try:
            with contextlib.suppress(EOFError, ConnectionError):
                self._serve()
        finally:
            self.server.last_used = time.monotonic()
            self.server.connections.discard(self)

    def _serve(self) -> None:
        session = self.server.spark.newSession()
        # Parts of Hudi look for the thread's active session instead of the one that called them.
        getattr(session._jvm, "org.apache.spark.sql.SparkSession").setActiveSession(
            session._jsparkSession
        )
        while (request := pickle.load(self.rfile)) is not None:
            try:
                reply = pickle.dumps((True, _call(session, *request)))
            except Exception:
                reply = pickle.dumps((False, traceback.format_exc(limit=-1)))
            self.wfile.write(reply)
        self.server.stop()


def main(path: str, settings: str) -> None:
    builder = SparkSession.builder
    for key, value in json.loads(settings).items():
        builder = builder.config(key, value)
    server = Server(path, builder.getOrCreate())
    while True:
        server.handle_request()


if __name__ == "__main__":
    main(*sys.argv[1:])
