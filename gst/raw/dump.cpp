#include "gst/raw/dump.h"

#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#include "gst/base/text.h"

namespace gstcl::raw {
namespace {

// GstBaseParse counts a frame's bytes in an int, and GStreamer a stream's in a gint64.
constexpr uint64_t kMaxFrameBytes = std::numeric_limits<int>::max();
constexpr uint64_t kMaxPosition = std::numeric_limits<int64_t>::max();

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::invalid_argument(join(parts...));
}

Format named_format(const std::string& name) {
  if (std::optional<Format> format = find_format(name)) return *std::move(format);
  std::string known;
  for (const Format& format : formats()) known += " " + format.name;
  refuse(name.empty() ? "The format property is not set" : join("Unknown format \"", name, '"'),
         "\nThe formats are:", known);
}

void check_side(const std::string& name, int side, const Format& format) {
  const int min_side = format.is_bayer ? 2 : 1;
  if (side == 0) refuse("The ", name, " property is not set");
  if (side < min_side || side > kMaxSide)
    refuse(name, '=', side, " is out of range: ", format.name, " takes ", min_side, " to ", kMaxSide);
}

}  // namespace

DumpLayout::DumpLayout(DumpSettings settings)
    : settings_(std::move(settings)), format_(named_format(settings_.format)) {
  check_side("width", width(), format_);
  check_side("height", height(), format_);
  if (settings_.stride < 0 || stride() < row_bytes())
    refuse("stride=", settings_.stride, " is less than the ", row_bytes(), " bytes in a row of ", describe());
  if (const uint64_t bytes = uint64_t{stride()} * height(); bytes > kMaxFrameBytes) {
    refuse("A frame of ", describe(), " with a stride of ", stride(), " takes ", bytes, " bytes, over the limit of ",
           kMaxFrameBytes);
  }
  if (frame_size() < whole_bytes())
    refuse("frame-size=", frame_size(), " is less than the ", whole_bytes(), " bytes in a frame of ", describe());
  if (settings_.offset > kMaxPosition) refuse("offset=", settings_.offset, " is beyond the end of any file");
}

DumpLayout DumpLayout::fitted_to(uint64_t file_size) const {
  if (settings_.stride != 0 || settings_.frame_size != 0 || file_size <= settings_.offset) return *this;
  const uint64_t bytes = file_size - settings_.offset;
  if (bytes % padded_bytes() == 0) return *this;

  std::vector<size_t> fitting = usual_strides(row_bytes());
  std::erase_if(fitting, [&](uint64_t stride) { return bytes % (stride * height()) != 0; });
  if (fitting.empty()) return *this;
  if (fitting.size() > 1) {
    std::string choices;
    for (const size_t stride : fitting) choices += join(choices.empty() ? "stride=" : " or stride=", stride);
    refuse("Several row paddings make ", bytes, " bytes a whole number of ", describe(), " frames: set ", choices);
  }
  DumpSettings padded = settings_;
  padded.stride = static_cast<int>(fitting.front());
  return DumpLayout(padded);
}

uint64_t DumpLayout::start_of(uint64_t frame) const {
  if (frame > (kMaxPosition - settings_.offset) / frame_size()) return kMaxPosition;
  return settings_.offset + frame * frame_size();
}

uint64_t DumpLayout::next_frame(uint64_t position) const {
  return position <= settings_.offset ? 0 : (position - settings_.offset - 1) / frame_size() + 1;
}

uint64_t DumpLayout::whole_frames(uint64_t file_size) const {
  const uint64_t first_end = settings_.offset + whole_bytes();
  return file_size < first_end ? 0 : (file_size - first_end) / frame_size() + 1;
}

std::string DumpLayout::describe() const { return join(Size{width(), height()}, ' ', format_.name); }

}  // namespace gstcl::raw
