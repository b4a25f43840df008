#include "tests/check/support/filtering.h"

namespace gstcl::test {

std::string only_format(const std::string& format) { return "capsfilter caps=video/x-raw,format=" + format; }

std::string camera_chain(const std::string& link) {
  return join(kDemosaic, " name=demosaic", link, kTone, " name=tone", link, kRemap, " name=remap", link, kBlur,
              " name=blur ! ", only_format("RGBx"));
}

Picture filter(Harness& harness, const std::string& caps, Owned<GstBuffer> buffer) {
  const Owned<GstCaps> current(gst_pad_get_current_caps(harness.get()->srcpad));
  const Owned<GstCaps> wanted = parse_caps(caps);
  if (!current || !gst_caps_is_equal(current.get(), wanted.get())) harness.set_input_caps(caps);
  const Owned<GstBuffer> output = harness.process(std::move(buffer));
  return unpack(output.get(), harness.output_caps().get());
}

void feed(Pipeline& pipeline, const std::string& caps, Buffers buffers) {
  GstElement* source = pipeline.element("source");
  set_property(source, "caps", caps);
  set_property(source, "format", "time");
  GstFlowReturn flow = GST_FLOW_OK;
  for (size_t index = 0; index < buffers.size(); ++index) {
    GST_BUFFER_PTS(buffers[index].get()) = index * GST_SECOND / 25;
    g_signal_emit_by_name(source, "push-buffer", buffers[index].get(), &flow);
    CHECK_EQ(flow, GST_FLOW_OK);
  }
  g_signal_emit_by_name(source, "end-of-stream", &flow);
}

void check_refused(const std::string& chain, const std::string& caps, Owned<GstBuffer> buffer,
                   const std::vector<std::string>& parts) {
  const Case label(chain);
  Pipeline pipeline("appsrc name=source ! " + chain + " ! fakesink name=sink");
  const Buffers& output = pipeline.collect("sink");
  Buffers input;
  input.push_back(std::move(buffer));
  feed(pipeline, caps, std::move(input));
  pipeline.run().check_one_error(parts);
  CHECK(output.empty());
}

std::vector<Mosaic> footage(int frames, const std::string& format, Size size) {
  std::vector<Mosaic> made;
  made.reserve(frames);
  for (int seed = 0; seed < frames; ++seed) made.emplace_back(format, size, scene, seed);
  return made;
}

Bytes dump_of(const std::vector<Mosaic>& frames, size_t stride) {
  Bytes dump;
  for (const Mosaic& frame : frames) {
    const Bytes bytes = frame.bytes(stride);
    dump.insert(dump.end(), bytes.begin(), bytes.end());
  }
  return dump;
}

std::string parser_for(const Mosaic& frame) {
  return join("clbayerparse format=", frame.format, " width=", frame.plane.size.width,
              " height=", frame.plane.size.height);
}

std::string dump_source(TempDir& dir, const std::vector<Mosaic>& frames, size_t stride) {
  return join("filesrc location=\"", dir.write("dump.raw", dump_of(frames, stride)), "\" ! ", parser_for(frames.at(0)));
}

void check_frames(const Buffers& buffers, const std::vector<Picture>& expected) {
  CHECK_EQ(buffers.size(), expected.size());
  for (size_t index = 0; index < expected.size(); ++index) {
    const Case label("frame ", index);
    check_same(unpack(buffers[index].get(), expected[index].caps()), expected[index]);
  }
}

}  // namespace gstcl::test
