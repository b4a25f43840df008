#include "gst/filter/filter.h"

#include "gst/base/log.h"
#include "gst/filter/input_layout.h"
#include "gst/filter/neighbours.h"

namespace gstcl {
namespace {

constexpr int kMaxShortBuffersInARow = 30;

bool has_live_source(GstElement* element) {
  const Owned<GstQuery> query(gst_query_new_latency());
  gboolean is_live = FALSE;
  if (gst_pad_peer_query(GST_BASE_TRANSFORM_SINK_PAD(element), query.get())) {
    gst_query_parse_latency(query.get(), &is_live, nullptr, nullptr);
  }
  return is_live;
}

// Before a plan makes tables and programs for frames that can never come.
void check_frame_sizes(const Stream& stream) {
  const DeviceInfo& device = stream.context->device->info;
  const size_t limit = device.max_frame_bytes();
  for (const GstVideoInfo* frame : {&stream.in, &stream.out}) {
    if (frame->size <= limit) continue;
    throw Error(GST_RESOURCE_ERROR_NO_SPACE_LEFT,
                join("A ", frame->width, "x", frame->height, " frame of ", frame->size, " bytes is over the limit of ",
                     limit, " on ", device.name));
  }
}

}  // namespace

Filter::Filter(GstElement* element, std::unique_ptr<Operation> operation)
    : operation(std::move(operation)), sharing(element), element_(element) {
  this->operation->element = element;
}

void Filter::open(const std::string& wanted_device) {
  if (context_ && wanted_device == wanted_device_) return;
  if (context_) close();
  context_ = sharing.acquire(wanted_device);
  wanted_device_ = wanted_device;
  const std::lock_guard lock(stats_mutex_);
  runner_ = std::make_shared<Runner>(context_);
  device_name_ = context_->device->info.name;
}

void Filter::close() {
  std::shared_ptr<Runner> runner;
  {
    const std::lock_guard lock(stats_mutex_);
    runner.swap(runner_);
  }
  if (runner) runner->save_programs();
  context_.reset();
  sharing.release();
}

void Filter::start() {
  frames_ = 0;
  meter_->reset();
  short_buffers_in_a_row_ = 0;
  operation->commit_settings();
  operation->start();
}

void Filter::stop() {
  operation->stop();
  negotiated_.reset();
  if (runner_) runner_->wait_for_launches();
}

void Filter::set_caps(GstCaps* in, GstCaps* out) {
  negotiated_.reset();
  negotiated_.emplace(Stream(context_, in, out));
  operation->forget_past();
  try {
    plan();
  } catch (const std::exception& fault) {
    // The first frame raises it again. Refusing the caps would only add a not-negotiated error from the source.
    GST_DEBUG_OBJECT(element_, "no plan yet: %s", fault.what());
  }
}

void Filter::plan() {
  has_new_settings_ = false;
  const bool keeps_old_plan = negotiated_->is_planned && frames_ > 0;
  try {
    check_frame_sizes(negotiated_->stream);
    Plan plan = explained([&] { return operation->plan_or_go_back(negotiated_->stream, keeps_old_plan); });
    change_stages(plan, [&](Stage& stage) {
      stage.meter = meter_;
      if (!stage.survey) return;
      auto survey = std::make_shared<Stage>(*stage.survey);
      survey->meter = meter_;
      stage.survey = std::move(survey);
    });
    negotiated_->step_results.resize(plan.size());
    negotiated_->plan = std::move(plan);
  } catch (const std::exception& fault) {
    if (!keeps_old_plan) {
      negotiated_->is_planned = false;
      throw;
    }
    post(element_, GST_MESSAGE_WARNING, fault);
  }
  negotiated_->is_planned = true;
}

Consumer Filter::as_consumer() const {
  Consumer consumer{context_->device, runner_, negotiated_->plan, negotiated_->consumer};
  change_stages(consumer.plan, [](Stage& stage) { stage.table = stage.findings = nullptr; });
  return consumer;
}

void Filter::propose_allocation(GstQuery* query) {
  if (!negotiated_) return;
  if (operation->is_mover()) {
    gst_pad_peer_query(GST_BASE_TRANSFORM_SRC_PAD(element_), query);
    find_consumer(query);  // which takes it out, so that the filter before runs its work
    return;
  }
  offer_pool(element_, context_, query, operation->input_stride());
  announce_consumer(query, std::make_shared<const Consumer>(as_consumer()));
}

void Filter::decide_allocation(GstQuery* query) {
  if (!negotiated_) return;
  Negotiated& now = *negotiated_;
  now.consumer = find_consumer(query);
  if (now.consumer && now.consumer->device != context_->device) now.consumer.reset();
  now.peer_reads_video_meta = gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  if (now.pool && now.pool->may_pad_rows != now.peer_reads_video_meta) now.pool.reset();
  while (gst_query_get_n_allocation_pools(query) > 0) gst_query_remove_nth_allocation_pool(query, 0);

  now.has_prepared_programs = false;
  if (!ask_upstream_filter(element_)) prepare_chain();
}

void Filter::prepare_chain() {
  if (!std::exchange(negotiated_->has_prepared_programs, true)) prepare_programs(as_consumer(), context_->fuses);
}

Owned<GstBuffer> Filter::process(GstBuffer* input) {
  if (!negotiated_) throw Error(GST_STREAM_ERROR_FORMAT, "A buffer came before any caps");
  Negotiated& now = *negotiated_;
  if (operation->is_mover()) {
    ++frames_;
    return operation->move(now.stream, input);
  }
  if (has_new_settings_ || !now.is_planned) plan();
  const std::optional<Layout> layout = layout_unless_dropped(input);
  if (!layout) return nullptr;

  Owned<GstBuffer> output;
  if (can_pass_through(input, *layout)) {
    output.reset(gst_buffer_ref(input));
  } else {
    FrameWork work = work_for_output(input, *layout);
    if (!now.pool) now.pool.emplace(element_, now.stream, now.peer_reads_video_meta);
    output = now.pool->acquire();
    resident_contents(now.stream, output.get())
        ->defer(std::make_shared<const PendingWork>(runner_, std::move(work), now.pool->layout()));
  }

  // The last of our elements always runs the work, so that none waits for a sink's clock.
  if (Contents* contents = resident_contents(now.stream, output.get())) {
    if (!now.consumer) {
      contents->deliver();
    } else if (!context_->fuses) {
      contents->block();
    }
  }
  ++frames_;
  return output;
}

std::optional<Layout> Filter::layout_unless_dropped(GstBuffer* input) {
  try {
    const Layout layout = input_layout(negotiated_->stream, input, operation->input_stride());
    short_buffers_in_a_row_ = 0;
    return layout;
  } catch (const ShortBuffer& fault) {
    if (!has_live_source(element_)) throw;
    if (++short_buffers_in_a_row_ >= kMaxShortBuffersInARow) {
      throw ShortBuffer(join(fault.what(), " (", short_buffers_in_a_row_, " such buffers in a row)"));
    }
    post(element_, GST_MESSAGE_WARNING, ShortBuffer(join(fault.what(), " (dropped)")));
    return std::nullopt;
  }
}

bool Filter::can_pass_through(GstBuffer* input, const Layout& layout) const {
  const Negotiated& now = *negotiated_;
  if (!now.plan.empty()) return false;
  if (now.peer_reads_video_meta && gst_buffer_get_video_meta(input)) return true;
  return layout == Layout::of(now.stream.out) && gst_buffer_get_size(input) >= now.stream.out.size;
}

FrameWork Filter::work_on_input(GstBuffer* input, const Layout& layout, const Step& step) {
  Negotiated& now = *negotiated_;
  Contents* contents = resident_contents(now.stream, input);
  const auto pending = std::static_pointer_cast<const PendingWork>(contents ? contents->pending() : nullptr);
  if (!pending) prepare_chain();
  // An element in between may have relabelled or trimmed the buffer.
  if (pending && !now.plan.empty() && !now.stream.sensor && pending->layout == layout &&
      gst_buffer_peek_memory(input, 0)->offset == 0 && can_join(pending->work, step)) {
    FrameWork work = pending->work;
    for (Work& plane : work) plane.track %= context_->tracks.count();
    return work;
  }
  const Image image = now.staging.to_device(now.stream, input, layout);
  const int track = image.block->track().value_or(static_cast<int>(frames_ % Tracks::kMost));
  return work_on(image, track % context_->tracks.count(), step);
}

FrameWork Filter::work_for_output(GstBuffer* input, const Layout& layout) {
  Negotiated& now = *negotiated_;
  if (now.plan.empty()) return work_on_input(input, layout, now.copy);
  FrameWork work = work_on_input(input, layout, now.plan.front());
  for (size_t i = 0;; ++i) {
    const Step& step = now.plan[i];
    for (size_t plane = 0; plane < work.size(); ++plane) {
      for (StageRef stage : step.parts[plane].stages) {
        if (stage->varies_by_frame) {
          auto fitted = std::make_shared<Stage>(*stage);
          operation->fit_to_frame(*fitted, work[plane], *runner_, input);
          stage = std::move(fitted);
        }
        work[plane].add(std::move(stage));
      }
    }
    if (i + 1 == now.plan.size()) return work;

    BlockPool& pool = fit_pool(now.step_results[i], context_, step.result.size);
    const int track = work.front().track;
    const Image result{pool.acquire_for_track(track), Layout::of(step.result)};
    runner_->run(work, result, kFirstStepTurn + i);
    work = work_on(result, track, now.plan[i + 1]);
  }
}

void Filter::flush() {
  short_buffers_in_a_row_ = 0;
  operation->forget_past();
}

void Filter::drain() {
  if (runner_) runner_->wait_for_launches();
  operation->drain();
}

void Filter::settings_changed(const PropertyNames& names) {
  operation->commit_settings();
  try {
    explained([&] { operation->changed(names); });
  } catch (const std::exception& fault) {
    post(element_, GST_MESSAGE_WARNING, fault);
  }
  has_new_settings_ = true;
}

Owned<GstStructure> Filter::stats() {
  const std::lock_guard lock(stats_mutex_);
  if (runner_) runner_->update_meters();
  const guint64 frames = frames_;
  return Owned<GstStructure>(gst_structure_new("application/x-gst-cl-stats",                   //
                                               "device", G_TYPE_STRING, device_name_.c_str(),  //
                                               "frames", G_TYPE_UINT64, frames,                //
                                               "device-time", G_TYPE_UINT64, meter_->nanoseconds_per_frame(), nullptr));
}

}  // namespace gstcl
