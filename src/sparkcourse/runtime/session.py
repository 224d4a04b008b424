"""Launches the course's Spark session."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from py4j.clientserver import ClientServerConnection
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway
from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession

from sparkcourse.runtime.archive import archive_file
from sparkcourse.runtime.cluster import Cluster, configured_cluster
from sparkcourse.runtime.cluster_checks import awaiting_answer, require_executor, require_shared
from sparkcourse.runtime.environment import (
    prepare_environment,
    require_matching_packages,
    require_supported_platform,
)
from sparkcourse.runtime.errors import SetupError
from sparkcourse.runtime.jars import ensure_jars
from sparkcourse.runtime.java import Java, ensure_java
from sparkcourse.runtime.scratch import scratch_dir
from sparkcourse.runtime.settings import launch_settings
from sparkcourse.runtime.stale import make_stale

_our_gateway: Any = None
_replacements = 0


def start_session() -> SparkSession:
    """The running session, or a new one."""
    if SparkContext._gateway is None:
        require_supported_platform()
        require_matching_packages()
        java, jars = ensure_java(), ensure_jars()
        archive = archive_file(java, jars)
        return launch(java, jars, [f"-XX:SharedArchiveFile={archive}"] if archive.exists() else [])
    if SparkContext._gateway is not _our_gateway:
        raise SetupError(
            "Spark was already started here without start(), and Delta cannot be added to it now.",
            "restart the kernel, and run the set-up cell before any cell that makes a session.",
        )
    if _our_gateway.proc.poll() is not None:
        raise SetupError(
            f"Spark's Java process has ended, most often for lack of memory. See {log_file()}.",
            "restart the kernel, and run the set-up cell again.",
        )
    return SparkSession.builder.getOrCreate()


def launch(java: Java, jars: Sequence[Path], jvm_options: Sequence[str]) -> SparkSession:
    global _our_gateway
    cluster = configured_cluster()
    prepare_environment(java, cluster.route() if cluster else None)
    _quieten_python_logs()
    _narrow_py4j_interrupts()
    # Seconds of imports that the first query would otherwise wait for.
    imports = threading.Thread(target=import_module, args=["pandas"])
    conf = SparkConf(loadDefaults=False)
    conf.setAll(list(launch_settings(jars, scratch_dir(), jvm_options).items()))
    try:
        imports.start()
        with log_file().open("a") as log:
            _our_gateway = launch_gateway(conf, {"stderr": log})
        # ipykernel takes a zombie for a live child: a restart would wait, then kill the kernel.
        threading.Thread(target=_our_gateway.proc.wait, daemon=True).start()
        SparkContext._ensure_initialized(gateway=_our_gateway)
        return _join(cluster) if cluster else SparkSession.builder.getOrCreate()
    except (PySparkRuntimeError, Py4JError) as error:
        said = log_file().read_text(errors="replace")[-1500:].strip() or str(error)[:1500]
        raise SetupError(
            f"Spark did not start on Java {java.version}. It said:\n{said}",
            "close other notebooks to free memory, and unset JAVA_TOOL_OPTIONS, "
            "JDK_JAVA_OPTIONS and _JAVA_OPTIONS if you have set them.",
        ) from error
    finally:
        imports.join()


def _join(cluster: Cluster) -> SparkSession:
    try:
        with awaiting_answer(cluster, give_up=_our_gateway.proc.kill):
            spark = SparkSession.builder.getOrCreate()
        require_executor(spark)
        require_shared(spark, scratch_dir() / f"probe-{_our_gateway.proc.pid}")
    except BaseException:
        # Leave nothing behind, so that the next start() tries again from the beginning.
        if active := SparkContext._active_spark_context:
            active.stop()
        _our_gateway.proc.kill()
        _our_gateway.proc.wait()
        SparkContext._gateway = SparkContext._jvm = None
        raise
    return spark


def running_session() -> SparkSession | None:
    spark = SparkSession._instantiatedSession
    return spark if spark and spark.sparkContext._jsc else None


def replace_session(spark: SparkSession) -> None:
    """Kill Spark's JVM and start another. `spark` becomes the new session, under all its names."""
    global _replacements
    _replacements += 1
    _our_gateway.proc.kill()
    _our_gateway.proc.wait()
    _our_gateway.close()
    context: Any = spark.sparkContext
    context._jsc = None  # so that stopping it asks nothing of the dead JVM
    context.stop()
    make_stale(_our_gateway)
    SparkContext._gateway = SparkContext._jvm = None
    # The catalog went with the JVM, and Spark refuses to make a table in a folder that is in use.
    with suppress(FileNotFoundError):
        (scratch_dir() / "warehouse").rename(scratch_dir() / f"warehouse-{_replacements}")
    spark.__dict__ = start_session().__dict__
    SparkSession._instantiatedSession = SparkSession._activeSession = spark


def times_replaced() -> int:
    return _replacements


def shut_down(spark: SparkSession) -> None:
    """Stop the session and wait until its JVM has gone."""
    spark.stop()
    _our_gateway.proc.stdin.close()
    _our_gateway.proc.wait()


def log_file() -> Path:
    return scratch_dir() / "spark.log"


def _quieten_python_logs() -> None:
    """These repeat, on stderr, errors that are raised anyway; nbgrader scores stderr as 0."""
    for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger"):
        PySparkLogger.getLogger(name).disabled = True
    # py4j reports an interrupt both to its own loggers and to the root logger.
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    logging.getLogger().addFilter(lambda record: Path(record.pathname).parent.name != "py4j")


@cache
def _narrow_py4j_interrupts() -> None:
    """On an interrupt, have the JVM drop only the connection that was interrupted.

    py4j names both of its ports, and the JVM drops every connection that shares either. That is
    all of them, a moment later, so it can include the new one on which we cancel the jobs.
    """
    drop = ClientServerConnection.shutdown_socket
    ClientServerConnection.shutdown_socket = lambda self, own_port, _: drop(self, own_port, -1)
