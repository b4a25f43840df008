#pragma once

#include <gst/base/gstbasetransform.h>

#include "gst/cl/sharing.h"
#include "gst/filter/consumer.h"
#include "gst/filter/operation.h"
#include "gst/filter/pools.h"
#include "gst/filter/staging.h"

namespace gstcl {

// All that the OpenCL elements share, behind the GstBaseTransform of gobject.cpp. Methods throw.
class Filter {
 public:
  Filter(GstElement* element, std::unique_ptr<Operation> operation);

  // State changes.
  void open(const std::string& wanted_device);
  void close();
  void start();
  void stop();

  // On the streaming thread.
  // For settings that waited for a negotiation: one that ends in the same caps skips set_caps().
  void plan_again() { has_new_settings_ = true; }
  void set_caps(GstCaps* in, GstCaps* out);
  void propose_allocation(GstQuery* query);
  void decide_allocation(GstQuery* query);
  // Returns null for a frame that is dropped.
  Owned<GstBuffer> process(GstBuffer* input);
  void flush();
  void drain();

  // On any thread.
  void settings_changed(const PropertyNames& names);
  Owned<GstStructure> stats();

  const std::unique_ptr<Operation> operation;
  ContextSharing sharing;

 private:
  // What holds from one caps event to the next.
  struct Negotiated {
    explicit Negotiated(Stream stream) : stream(std::move(stream)) {}

    const Stream stream;
    bool is_planned = false;
    Plan plan;
    const Step copy = stream.plan_each_plane([](const PixelFormat&) { return std::vector<Stage>(); }).front();
    std::vector<std::shared_ptr<BlockPool>> step_results;  // of all steps but the last
    Staging staging;
    std::optional<OutputPool> pool;
    std::shared_ptr<const Consumer> consumer;
    bool peer_reads_video_meta = false;
    bool has_prepared_programs = false;
  };

  void plan();
  [[nodiscard]] Consumer as_consumer() const;
  void prepare_chain();
  std::optional<Layout> layout_unless_dropped(GstBuffer* input);
  [[nodiscard]] bool can_pass_through(GstBuffer* input, const Layout& layout) const;
  FrameWork work_on_input(GstBuffer* input, const Layout& layout, const Step& step);
  FrameWork work_for_output(GstBuffer* input, const Layout& layout);

  GstElement* const element_;
  std::string wanted_device_;
  ContextRef context_;
  std::optional<Negotiated> negotiated_;
  int short_buffers_in_a_row_ = 0;

  std::atomic<bool> has_new_settings_ = false;
  std::atomic<uint64_t> frames_ = 0;
  const std::shared_ptr<Meter> meter_ = std::make_shared<Meter>(element_);

  std::mutex stats_mutex_;  // for changing these two, and for reading them in stats()
  std::shared_ptr<Runner> runner_;
  std::string device_name_;
};

}  // namespace gstcl
