#!/usr/bin/python3
"""The Python side of the benchmark's `embedding` section. Prints the milliseconds per frame."""

import argparse
import sys
import time
from pathlib import Path

import gi
import numpy as np

gi.require_versions({"Gst": "1.0", "GstApp": "1.0", "GstCL": "1.0"})
from gi.repository import Gst, GstApp, GstCL


def read_frame(context: GstCL.Context, path: Path, size: int) -> Gst.Buffer:
    buffer = context.new_buffer(size)
    with buffer.map(Gst.MapFlags.WRITE) as mapped, path.open("rb", 0) as file:
        file.readinto(np.ndarray(size, np.uint8, mapped.data))
    return buffer


def pull_frame(sink: GstApp.AppSink) -> Gst.Buffer:
    sample = sink.pull_sample() or sys.exit("A frame did not come out")
    result = sample.get_buffer()
    with result.map(Gst.MapFlags.READ) as mapped:
        np.ndarray(mapped.size, np.uint8, mapped.data)  # as an application would see it
    return result


def run(pipeline: Gst.Pipeline, job: argparse.Namespace, frames: int) -> Gst.Buffer:
    """Returns the last result. Like the C side, it holds no frame from one turn to the next."""
    source: GstApp.AppSrc = pipeline.get_by_name("source")
    sink: GstApp.AppSink = pipeline.get_by_name("sink")
    context = GstCL.Context.of_element(pipeline)
    size = job.files[0].stat().st_size
    for pushed in range(frames):
        if pushed >= job.in_flight:
            pull_frame(sink)
        source.push_buffer(read_frame(context, job.files[pushed % len(job.files)], size))
    for _ in range(min(job.in_flight, frames) - 1):
        pull_frame(sink)
    return pull_frame(sink)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("line", help="a launch line from appsrc name=source to appsink name=sink")
    for name in ("in_flight", "warm_up", "frames"):
        parser.add_argument(name, type=int)
    parser.add_argument("output", type=Path, help="gets the last result")
    parser.add_argument("files", type=Path, nargs="+", help="one raw frame each")
    job = parser.parse_args()

    Gst.init(None)
    pipeline = Gst.parse_launch(job.line)
    pipeline.set_state(Gst.State.PLAYING)
    run(pipeline, job, job.warm_up)
    start = time.perf_counter()
    last = run(pipeline, job, job.frames)
    print(1e3 * (time.perf_counter() - start) / job.frames)
    with last.map(Gst.MapFlags.READ) as mapped:
        job.output.write_bytes(mapped.data)
    pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
