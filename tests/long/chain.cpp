#include "tests/long/chain.h"

#include <utility>

#include "tests/check/support/filtering.h"
#include "tests/layers/guarded_bytes.h"
#include "tests/long/program.h"

namespace gstcl::test {
namespace {

using layer::GuardedBytes;

// In ordinary memory that ends where the buffer does, or starts where it does.
Owned<GstBuffer> guarded(Dice& dice, Owned<GstBuffer> buffer) {
  const size_t size = gst_buffer_get_size(buffer.get());
  auto* bytes = new GuardedBytes(size, 1, !dice.one_in(4), 0);
  gst_buffer_extract(buffer.get(), 0, bytes->data(), size);
  gst_buffer_replace_all_memory(buffer.get(),
                                gst_memory_new_wrapped(GST_MEMORY_FLAG_READONLY, bytes->data(), size, 0, size, bytes,
                                                       [](gpointer kept) { delete static_cast<GuardedBytes*>(kept); }));
  return buffer;
}

struct Packed {
  Owned<GstBuffer> buffer;
  std::string layout;
};

Packed draw_buffer(Dice& dice, const Frame& frame) {
  const size_t unit = dice.pick({1, 4, 16});
  const Padding padding = {unit * dice.between(0, 5), unit * dice.between(0, 5)};
  const auto* const picture = std::get_if<Picture>(&frame);
  if (dice.one_in(3)) return {std::visit([](const auto& input) { return pack(input); }, frame), "the usual layout"};
  if (picture && dice.one_in(6)) return {buffer_of(bytes_of(pack(*picture, {}).get())), "unpadded rows"};
  Owned<GstBuffer> buffer;
  if (picture) {
    buffer = pack(*picture, padding);
  } else {
    const auto& mosaic = std::get<Mosaic>(frame);
    const size_t stride = mosaic.row_bytes() + padding.after_row;
    buffer =
        with_meta(padded(mosaic, stride, 0, padding.before_frame), mosaic.plane.size, 1, stride, padding.before_frame);
  }
  const size_t cut = dice.one_in(2) ? padding.after_row : 0;
  gst_buffer_set_size(buffer.get(), gst_buffer_get_size(buffer.get()) - cut);
  return {std::move(buffer), join("offset ", padding.before_frame, ", padding ", padding.after_row, ", cut by ", cut)};
}

}  // namespace

Chain::Chain(Dice& dice, std::vector<const Step*> steps, const std::vector<Trial>& trials, const Model& model)
    : steps_(std::move(steps)) {
  // An uploaded frame keeps its layout, so the kernels meet it as it is.
  std::string line = dice.one_in(2) ? "clupload ! " : "";
  description_ =
      join(model.schedule, " schedule, ", model.memory, " memory, ", model.fuses ? "fused: " : "unfused: ", line);
  for (size_t i = 0; i < steps_.size(); ++i) {
    // None of these changes which programs are needed.
    const char* link = model.fuses ? dice.pick({"identity", "identity", "queue"})
                                   : dice.pick({"identity", "queue", "tee", "clupload", "cldownload", "clremap"});
    const char* next = i + 1 < steps_.size() ? " ! " : "";
    if (!*next) link = dice.pick({"identity", "identity", "cldownload"});
    line += join(steps_[i]->element, " name=step", i, ' ', trials[i].properties, " ! capsfilter name=caps", i,
                 " caps=\"", output_caps(i, trials[i]), "\" ! ", link, next);
    fields_.push_back(trials[i].fields);
    description_ += join("step ! ", link, next);
  }
  const ScopedEnv schedule("GST_CL_SCHEDULE", model.schedule), memory("GST_CL_MEMORY", model.memory),
      fusion("GST_CL_FUSION", join(model.fuses));
  harness_.emplace(line);
  if (dice.one_in(2)) {
    gst_harness_add_propose_allocation_meta(harness_->get(), GST_VIDEO_META_API_TYPE, nullptr);
    description_ += ", rows may be padded";
  }
  for (size_t i = 0; i < steps_.size(); ++i)
    trials[i].prepare(elements_.emplace_back(harness_->element(join("step", i))));
}

void Chain::change_to(const std::vector<Trial>& trials) {
  for (size_t i = 0; i < steps_.size(); ++i) {
    g_object_freeze_notify(G_OBJECT(element(i)));
    std::istringstream words(trials[i].properties);
    for (std::string word; words >> word;) {
      const size_t equals = word.find('=');
      set_property(element(i), word.substr(0, equals).c_str(), word.substr(equals + 1));
    }
    g_object_thaw_notify(G_OBJECT(element(i)));
    trials[i].prepare(element(i));
    // Negotiating takes longer than all the rest of a case.
    if (std::exchange(fields_[i], trials[i].fields) != trials[i].fields)
      set_property(harness_->element(join("caps", i)), "caps", output_caps(i, trials[i]));
  }
}

Picture Chain::process(Dice& dice, const Frame& frame) {
  Packed packed = draw_buffer(dice, frame);
  const Case label(description_, "; ", packed.layout);
  const std::string caps = std::visit([](const auto& input) { return input.caps(); }, frame);
  Picture output = filter(*harness_, caps, guarded(dice, std::move(packed.buffer)));
  harness_->messages().check_clean();
  drop_events(*harness_);
  return output;
}

std::string Chain::output_caps(size_t index, const Trial& trial) const {
  return join("video/x-raw,format=", steps_[index]->output_format, trial.fields);
}

}  // namespace gstcl::test
