"""Weka on one warm JVM. Its compiler and garbage collector are not charged to it."""

import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")


@contextmanager
def weka_timer(jobs: Sequence[str], warm_up_on: Path) -> Iterator[Callable[[str, Path], float]]:
    """A function from a job's name and an ARFF file to CPU seconds."""
    command = ["java", "-Xmx4g", "-cp", JAR, str(Path(__file__).with_name("WekaTimer.java"))]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as jvm:

        def seconds(job: str, path: Path) -> float:
            assert jvm.stdin and jvm.stdout
            print(job, path, sep="\t", file=jvm.stdin, flush=True)
            return float(jvm.stdout.readline())

        for job in [*jobs] * 3:
            seconds(job, warm_up_on)
        yield seconds
