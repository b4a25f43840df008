#!/usr/bin/python3
"""Develops raw frames from NumPy to NumPy. Both arrays are views of the pipeline's own memory."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_versions({"Gst": "1.0", "GstApp": "1.0", "GstCL": "1.0"})
from gi.repository import Gst, GstApp, GstCL

WIDTH, HEIGHT = 640, 480
FRAMES, FRAMES_IN_FLIGHT = 10, 3
PIPELINE = f"""
    appsrc name=source caps=video/x-bayer,format=rggb,width={WIDTH},height={HEIGHT},framerate=30/1
    ! clbayer2rgb method=bilinear ! clgaussian ksize=5 sigma=1.5 ! video/x-raw,format=RGBx
    ! appsink name=sink sync=false enable-last-sample=false
"""


@contextmanager
def pixels_of(buffer: Gst.Buffer, flags: Gst.MapFlags, *shape: int) -> Iterator[NDArray[np.uint8]]:
    """An array over unpadded rows. It is valid inside the `with` block only: copy() what must last."""
    with buffer.map(flags) as mapped:
        yield np.ndarray(shape, np.uint8, mapped.data)


def colour_of_frame(frame: int) -> tuple[int, int, int]:
    return 20 * frame + 10, 128, 200


def capture(context: GstCL.Context, frame: int) -> Gst.Buffer:
    """Stands for a camera. It writes straight into the memory that the device reads."""
    red, green, blue = colour_of_frame(frame)
    buffer = context.new_buffer(WIDTH * HEIGHT)
    with pixels_of(buffer, Gst.MapFlags.WRITE, HEIGHT, WIDTH) as raw:
        raw[:] = green
        raw[0::2, 0::2] = red
        raw[1::2, 1::2] = blue
    return buffer


def exit_on_error(pipeline: Gst.Pipeline) -> None:
    if message := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
        sys.exit(message.parse_error()[0].message)


def run(pipeline: Gst.Pipeline) -> None:
    source: GstApp.AppSrc = pipeline.get_by_name("source")
    sink: GstApp.AppSink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    exit_on_error(pipeline)
    context = GstCL.Context.of_element(pipeline)

    # A few frames are always under way, so that the device works while this thread does.
    for frame in range(FRAMES_IN_FLIGHT):
        source.push_buffer(capture(context, frame))
    for frame in range(FRAMES):
        sample = sink.pull_sample()
        exit_on_error(pipeline)
        with pixels_of(sample.get_buffer(), Gst.MapFlags.READ, HEIGHT, WIDTH, 4) as rgbx:
            print(f"Frame {frame} on {context.get_device_name()}: {rgbx[0, 0, :3]}")
            if not (rgbx[..., :3] == colour_of_frame(frame)).all():
                sys.exit("That is not the colour that was sent")
        if frame + FRAMES_IN_FLIGHT < FRAMES:
            source.push_buffer(capture(context, frame + FRAMES_IN_FLIGHT))


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(PIPELINE)
    try:
        run(pipeline)
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
