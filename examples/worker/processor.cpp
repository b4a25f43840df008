#include "processor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "failure.h"

namespace worker {
namespace {

using std::to_string;

// Long enough to compile a format's programs on a small board.
constexpr int kSecondsPerFrame = 120;
constexpr GstClockTime kErrorCheckInterval = 10 * GST_MSECOND;

// Only memory has seals, and reading it never blocks, as a pipe or a network file could.
size_t size_of_sealed(int memory) {
  const int seals = fcntl(memory, F_GET_SEALS);
  struct stat status {};
  if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(memory, &status) != 0) {
    fail("The frame must be in a memfd that is sealed against shrinking");
  }
  const auto bytes = static_cast<size_t>(status.st_size);
  if (bytes > kMaxFrameBytes) fail("The frame has more than " + to_string(kMaxFrameBytes) + " bytes");
  return bytes;
}

GstCaps* caps_for(const std::string& text, size_t bytes) {
  g_autoptr(GstStructure) fields = gst_structure_new_from_string(text.c_str());
  int width = 0, height = 0;
  if (!fields || !gst_structure_get_string(fields, "format") || !gst_structure_get_int(fields, "width", &width) ||
      !gst_structure_get_int(fields, "height", &height) || width < 1 || height < 1) {
    fail("These are not caps with a format, a width and a height: " + text);
  }
  // The elements check the exact size. This keeps a false one from costing more than the memory that came with it.
  if (static_cast<uint64_t>(width) * height > bytes) {
    fail(to_string(bytes) + " bytes cannot hold a frame of " + to_string(width) + "x" + to_string(height));
  }
  gst_structure_set(fields, "framerate", GST_TYPE_FRACTION, 0, 1, nullptr);
  g_autoptr(GstCaps) caps = gst_caps_new_full(g_steal_pointer(&fields), nullptr);
  if (!gst_caps_is_fixed(caps)) fail("These caps leave a choice open: " + text);
  return g_steal_pointer(&caps);
}

Reply write_result(GstSample* result, int memory) {
  GstBuffer* buffer = gst_sample_get_buffer(result);
  GstMapInfo map;
  if (!gst_buffer_map(buffer, &map, GST_MAP_READ)) fail("Cannot read the result from the device");
  Reply reply{map.size, {}};
  const bool is_written = pwrite(memory, map.data, map.size, 0) == static_cast<ssize_t>(map.size);
  gst_buffer_unmap(buffer, &map);
  if (!is_written) fail("The frame's memory does not take the result of " + to_string(reply.result_bytes) + " bytes");
  const g_autofree gchar* caps = gst_caps_to_string(gst_sample_get_caps(result));
  g_strlcpy(reply.text, caps, sizeof reply.text);
  return reply;
}

}  // namespace

Processor::Processor(std::string line) : line_(std::move(line)) {
  start();
  context_.reset(gst_cl_context_of_element(pipeline_.get()));
  if (!context_) fail("The launch line has no OpenCL element");
}

void Processor::start() {
  g_autoptr(GError) error = nullptr;
  const std::string whole =
      "appsrc name=from-client ! " + line_ + " ! appsink name=to-client sync=false enable-last-sample=false";
  GstElement* parsed = gst_parse_launch_full(whole.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (!parsed) fail(std::string("The launch line is wrong: ") + error->message);
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));
  source_.reset(gst_bin_get_by_name(GST_BIN(parsed), "from-client"));
  sink_.reset(gst_bin_get_by_name(GST_BIN(parsed), "to-client"));
  if (context_) gst_cl_context_give_to(context_.get(), parsed);
  if (gst_element_set_state(parsed, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE) return;
  const std::string cause = take_error();
  pipeline_.reset();
  fail("The pipeline does not start: " + cause);
}

Reply Processor::process(const std::string& caps_text, int memory) {
  if (!pipeline_) start();
  const size_t bytes = size_of_sealed(memory);
  g_autoptr(GstCaps) caps = caps_for(caps_text, bytes);
  g_autoptr(GstBuffer) frame = read_frame(memory, bytes);
  g_autoptr(GstSample) result = run(caps, frame);
  return write_result(result, memory);
}

// The client's memory is never mapped here, so nothing that it does to it can raise a signal.
GstBuffer* Processor::read_frame(int memory, size_t bytes) {
  g_autoptr(GError) error = nullptr;
  g_autoptr(GstBuffer) frame = gst_cl_context_new_buffer(context_.get(), bytes, &error);
  if (!frame) fail(error->message);
  GstMapInfo map;
  if (!gst_buffer_map(frame, &map, GST_MAP_WRITE)) fail("Cannot map " + to_string(bytes) + " bytes of device memory");
  const bool is_read = pread(memory, map.data, bytes, 0) == static_cast<ssize_t>(bytes);
  gst_buffer_unmap(frame, &map);
  if (!is_read) fail("Cannot read the frame's memory");
  return g_steal_pointer(&frame);
}

GstSample* Processor::run(GstCaps* caps, GstBuffer* frame) {
  g_autoptr(GstPad) source_pad = gst_element_get_static_pad(source_.get(), "src");
  const g_autofree gchar* caps_text = gst_caps_to_string(caps);
  if (!gst_pad_peer_query_accept_caps(source_pad, caps)) fail(std::string("The pipeline does not take ") + caps_text);

  GstFlowReturn flow = GST_FLOW_OK;
  g_object_set(source_.get(), "caps", caps, nullptr);
  g_signal_emit_by_name(source_.get(), "push-buffer", frame, &flow);

  const gint64 deadline = g_get_monotonic_time() + gint64{kSecondsPerFrame} * G_USEC_PER_SEC;
  std::string cause;
  while (cause.empty()) {
    g_autoptr(GstSample) result = nullptr;
    g_signal_emit_by_name(sink_.get(), "try-pull-sample", kErrorCheckInterval, &result);
    gboolean has_ended = FALSE;
    g_object_get(sink_.get(), "eos", &has_ended, nullptr);
    cause = take_error();
    if (!cause.empty()) break;
    if (result) return g_steal_pointer(&result);
    if (has_ended || g_get_monotonic_time() > deadline) cause = "The pipeline gave no frame";
  }
  // The next client gets a new one, which remembers nothing of this. The context keeps the programs.
  pipeline_.reset();
  fail(cause);
}

std::string Processor::take_error() {
  std::string first;
  while (GstMessage* message = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), GST_MESSAGE_ERROR)) {
    g_autoptr(GError) error = nullptr;
    gst_message_parse_error(message, &error, nullptr);
    gst_message_unref(message);
    if (first.empty()) first = error->message;
  }
  return first;
}

}  // namespace worker
