// clautogamma's post-messages.

#include <algorithm>
#include <atomic>
#include <cmath>

#include "tests/check/support/exact_tone.h"
#include "tests/check/support/filtering.h"
#include "tests/check/support/threads.h"

namespace gstcl::test {
namespace {

int int_field(const GstStructure* message, const char* name) {
  int value = 0;
  CHECK(gst_structure_get_int(message, name, &value), name);
  return value;
}

int channel_field(const GstStructure* message, const char* name, size_t channel) {
  const GValue* array = gst_structure_get_value(message, name);
  CHECK(array && GST_VALUE_HOLDS_ARRAY(array) && gst_value_array_get_size(array) == 3, name);
  return g_value_get_int(gst_value_array_get_value(array, channel));
}

TEST(posts_a_message_for_each_frame) {
  for (const bool linked : {true, false}) {
    const Tone tone = {.linked = linked};
    Pipeline pipeline("appsrc name=source ! " + tone.element() + " post-messages=true ! fakesink");
    const std::vector<Picture> frames = exposures("BGRx");
    feed(pipeline, frames);
    const Messages& messages = pipeline.play();
    messages.check_clean();
    CHECK_EQ(messages.from_elements.size(), frames.size());
    for (size_t index = 0; index < frames.size(); ++index) {
      const Case label("linked=", linked, ", frame ", index);
      const GstStructure* message = messages.from_elements[index].get();
      const Curve curve(tone, frames[index]);
      CHECK(gst_structure_has_name(message, "clautogamma"));
      double exponent = 0;
      guint64 timestamp = 0;
      CHECK(gst_structure_get(message, "e", G_TYPE_DOUBLE, &exponent, "timestamp", G_TYPE_UINT64, &timestamp, nullptr));
      CHECK_EQ(timestamp, index * GST_SECOND / 25);
      CHECK(std::abs(exponent / curve.exponent - 1) < 0.005, exponent, ", not ", curve.exponent);
      for (size_t channel = 0; channel < 3; ++channel) {
        CHECK_EQ(channel_field(message, "channel-lo", channel), curve.ranges[channel].lo);
        CHECK_EQ(channel_field(message, "channel-hi", channel), curve.ranges[channel].hi);
      }
      if (!linked) continue;
      CHECK_EQ(int_field(message, "lo"), curve.ranges[0].lo);
      CHECK_EQ(int_field(message, "hi"), curve.ranges[0].hi);
    }
  }
}

// A pipeline whose bus handler has stopped at the first of clautogamma's messages, and the stream behind it.
class HeldUp : public Pipeline {
 public:
  static constexpr int kMostPending = 32;

  explicit HeldUp(int frames)
      : Pipeline(join("videotestsrc num-buffers=", frames,
                      " ! video/x-raw,format=RGBx,width=32,height=8,framerate=25/1",
                      " ! clautogamma post-messages=true ! fakesink sync=false async=false name=sink")) {
    const GstBusSyncHandler hold = [](GstBus*, GstMessage* message, gpointer is_held) {
      if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ELEMENT) static_cast<std::atomic<bool>*>(is_held)->wait(true);
      return GST_BUS_PASS;
    };
    gst_bus_set_sync_handler(Owned<GstBus>(gst_element_get_bus(get())).get(), hold, &is_held_, nullptr);
    probe("sink", [this](GstBuffer*) { ++delivered; });
    gst_element_set_state(get(), GST_STATE_PLAYING);
    wait_until([&] { return delivered >= std::min(frames, kMostPending) || !messages().errors.empty(); });
    g_usleep(100 * G_TIME_SPAN_MILLISECOND);  // for any frame too many
  }
  ~HeldUp() {
    release();
    gst_element_set_state(get(), GST_STATE_NULL);
  }

  void release() {
    is_held_ = false;
    is_held_.notify_all();
  }

  std::atomic<int> delivered = 0;

 private:
  std::atomic<bool> is_held_ = true;
};

TEST(a_slow_bus_handler_holds_up_the_stream_and_misses_nothing) {
  HeldUp pipeline(100);
  CHECK_EQ(pipeline.delivered.load(), HeldUp::kMostPending);
  pipeline.release();
  const Messages& messages = pipeline.play();
  messages.check_clean();
  CHECK_EQ(messages.from_elements.size(), 100);
  for (size_t index = 0; index < 100; ++index) {
    CHECK_EQ(g_value_get_uint64(gst_structure_get_value(messages.from_elements[index].get(), "timestamp")),
             index * GST_SECOND / 25);
  }
}

TEST(a_flush_or_a_stop_ends_the_wait_for_a_bus_handler) {
  // The shorter stream waits with its EOS.
  for (const int frames : {3, 100}) {
    HeldUp pipeline(frames);
    CHECK(gst_element_seek_simple(pipeline.get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
    auto stopped = std::async(std::launch::async, gst_element_set_state, pipeline.get(), GST_STATE_NULL);
    g_usleep(100 * G_TIME_SPAN_MILLISECOND);
    pipeline.release();
    CHECK_EQ(stopped.get(), GST_STATE_CHANGE_SUCCESS);
    CHECK(pipeline.delivered <= HeldUp::kMostPending);
    CHECK(std::ssize(pipeline.messages().from_elements) >= pipeline.delivered);
  }
}

}  // namespace
}  // namespace gstcl::test
