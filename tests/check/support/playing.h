// A pipeline that plays a loop of frames until it is told to end, and a check on each frame that it delivers.
#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>

#include "tests/check/support/filtering.h"
#include "tests/check/support/threads.h"

namespace gstcl::test {

inline const std::vector<Mosaic>& loop_of_frames() {
  static const std::vector<Mosaic> frames = footage(7);
  return frames;
}

class Playing : public Pipeline {
 public:
  // `rest` follows the source.
  explicit Playing(const std::string& rest) : Pipeline("appsrc name=source format=time ! " + rest) {
    set_property(element("source"), "caps", loop_of_frames()[0].caps());
    g_signal_connect(element("source"), "need-data", G_CALLBACK(supply), this);
    const GstBusSyncHandler note = [](GstBus*, GstMessage* message, gpointer self) {
      if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR && !static_cast<Playing*>(self)->has_failed_.exchange(true))
        ++failed;
      return GST_BUS_PASS;
    };
    gst_bus_set_sync_handler(Owned<GstBus>(gst_element_get_bus(get())).get(), note, this, nullptr);
  }
  ~Playing() {
    gst_element_set_state(get(), GST_STATE_NULL);
    failed -= has_failed_;
  }

  void start() { CHECK(set_state(GST_STATE_PLAYING), messages().errors.at(0)); }

  // Ends the stream, which must have had no error or warning.
  void finish() {
    is_ending_ = true;
    wait_until([&] { return messages().eos || !messages().errors.empty(); });
    set_state(GST_STATE_NULL);
    messages().check_clean();
  }

  // How many of those that exist have posted an error.
  static inline std::atomic<int> failed = 0;

 private:
  static void supply(GstElement* source, guint, Playing* self) {
    GstFlowReturn flow = GST_FLOW_OK;
    if (self->is_ending_) return g_signal_emit_by_name(source, "end-of-stream", &flow);
    const Owned<GstBuffer> buffer = pack(loop_of_frames()[self->sent_ % loop_of_frames().size()]);
    GST_BUFFER_PTS(buffer.get()) = self->sent_++ * GST_SECOND / 25;
    g_signal_emit_by_name(source, "push-buffer", buffer.get(), &flow);
  }

  std::atomic<bool> is_ending_ = false, has_failed_ = false;
  uint64_t sent_ = 0;
};

// What the loop of frames becomes, in each of the states that a pipeline may be in.
using Outcomes = std::vector<std::vector<Picture>>;

// Looks at each frame that reaches an element, and knows from its timestamp which of the loop it is. Thread-safe.
class Witness {
 public:
  Witness(GstElement* element, const Outcomes& outcomes) : record_(std::make_shared<Record>(outcomes)) {
    // The probe shares the record, since a failed check ends the witness before its pipeline.
    using Held = std::shared_ptr<Record>;
    const auto look = [](GstPad* pad, GstPadProbeInfo* info, gpointer record) {
      (*static_cast<Held*>(record))->look(pad, info);
      return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(pad_of(element, "sink"), GST_PAD_PROBE_TYPE_BUFFER, look, new Held(record_),
                      [](gpointer record) { delete static_cast<Held*>(record); });
  }

  // So many more, or an error.
  void wait_for_frames(int count) const {
    const int wanted = record_->frames + count;
    wait_until([&] { return record_->frames >= wanted || Playing::failed > 0; });
  }

  // Every frame was right, and they came from at least so many of the outcomes.
  void check(size_t outcomes) const {
    const std::lock_guard lock(record_->mutex);
    CHECK(record_->fault.empty(), record_->fault);
    CHECK(record_->seen.size() >= outcomes, record_->seen.size(), " outcomes in ", record_->frames, " frames");
  }

 private:
  struct Record {
    explicit Record(Outcomes outcomes) : outcomes(std::move(outcomes)) {}

    void look(GstPad* pad, GstPadProbeInfo* info) {
      const std::lock_guard lock(mutex);
      try {
        seen.insert(
            outcome_of(gst_pad_probe_info_get_buffer(info), Owned<GstCaps>(gst_pad_get_current_caps(pad)).get()));
      } catch (const std::exception& failure) {
        if (fault.empty()) fault = failure.what();
      }
      ++frames;
    }

    size_t outcome_of(GstBuffer* buffer, const GstCaps* caps) const {
      const Picture picture = unpack(buffer, caps);
      const size_t frame = GST_BUFFER_PTS(buffer) * 25 / GST_SECOND;
      const auto found = std::ranges::find_if(outcomes, [&](const std::vector<Picture>& loop) {
        return std::ranges::equal(picture.planes, loop[frame % loop.size()].planes, {}, &Plane::samples,
                                  &Plane::samples);
      });
      CHECK(found != outcomes.end(), "frame ", frame, " is wrong: ", picture.caps());
      return found - outcomes.begin();
    }

    const Outcomes outcomes;
    std::atomic<int> frames = 0;
    std::mutex mutex;  // guards all below
    std::set<size_t> seen;
    std::string fault;
  };

  const std::shared_ptr<Record> record_;
};

inline const std::string kQueue = " ! queue max-size-buffers=2 ! ";
inline const std::string kSink = "fakesink sync=false async=false name=";

inline std::vector<Picture> through(const std::string& chain) { return filter_each(chain, loop_of_frames()); }

}  // namespace gstcl::test
