#include "tests/check/support/mosaic.h"

#include <algorithm>
#include <string_view>

#include "tests/check/support/check.h"

namespace gstcl::test {
namespace {

constexpr size_t kOrderLength = 4;

using Samples = std::vector<unsigned>;

Bytes words(const Samples& samples, bool big_endian) {
  Bytes bytes;
  for (const unsigned sample : samples) {
    bytes.push_back(big_endian ? sample >> 8 : sample);
    bytes.push_back(big_endian ? sample : sample >> 8);
  }
  return bytes;
}

// MIPI CSI-2 RAW10 and RAW12, whose rows hold whole groups.
Bytes mipi(Samples samples, int depth) {
  const int low_bits = depth - 8;
  const size_t group = 8 / low_bits;
  samples.resize(GST_ROUND_UP_N(samples.size(), group));
  Bytes bytes;
  for (size_t first = 0; first < samples.size(); first += group) {
    unsigned low = 0;
    for (size_t index = 0; index < group; ++index) {
      bytes.push_back(samples[first + index] >> low_bits);
      low |= samples[first + index] % (1U << low_bits) << index * low_bits;
    }
    bytes.push_back(low);
  }
  return bytes;
}

// GenICam's 10p and 12p.
Bytes bit_stream(const Samples& samples, int depth) {
  Bytes bytes((samples.size() * depth + 7) / 8);
  for (size_t bit = 0; bit < samples.size() * depth; ++bit) {
    bytes[bit / 8] |= (samples[bit / depth] >> bit % depth & 1) << bit % 8;
  }
  return bytes;
}

// GigE Vision's 12Packed.
Bytes gige(const Samples& samples) {
  Bytes bytes;
  for (size_t index = 0; index < samples.size(); ++index) {
    if (index % 2 == 1) bytes.back() |= samples[index] % 16 << 4;
    bytes.push_back(samples[index] >> 4);
    if (index % 2 == 0) bytes.push_back(samples[index] % 16);
  }
  return bytes;
}

}  // namespace

Mosaic::Mosaic(std::string format, Size size, Pattern pattern, unsigned seed) : format(std::move(format)), plane(size) {
  pattern(plane, full_scale(), seed);
}

std::string Mosaic::caps() const {
  return join(format.starts_with("GRAY") ? "video/x-raw" : "video/x-bayer", ",format=", format,
              ",width=", plane.size.width, ",height=", plane.size.height, ",framerate=25/1",
              stated_depth ? join(",bpp=", stated_depth) : "");
}

int Mosaic::depth() const {
  if (stated_depth) return stated_depth;
  return format.size() == kOrderLength ? 8 : std::stoi(format.substr(kOrderLength));
}

int Mosaic::colour_at(int x, int y) const { return std::string_view("rgb").find(format[(y & 1) * 2 + (x & 1)]); }

Bytes Mosaic::row(int y) const {
  const auto first = plane.samples.begin() + static_cast<ptrdiff_t>(y) * plane.size.width;
  const Samples samples(first, first + plane.size.width);
  if (format.size() == kOrderLength) return {samples.begin(), samples.end()};
  if (format.ends_with('m')) return mipi(samples, depth());
  if (format.ends_with("sp")) return bit_stream(samples, depth());
  if (format.ends_with('p')) return gige(samples);
  return words(samples, format.ends_with("be"));
}

Bytes Mosaic::bytes(size_t stride) const {
  if (stride == 0) stride = row_bytes();
  Bytes packed(stride * plane.size.height, 0xA5);
  for (int y = 0; y < plane.size.height; ++y) std::ranges::copy(row(y), &packed[y * stride]);
  return packed;
}

Owned<GstBuffer> padded(const Mosaic& mosaic, size_t stride, size_t trailer, size_t offset) {
  Bytes bytes = mosaic.bytes(stride);
  bytes.insert(bytes.begin(), offset, 0);
  bytes.resize(bytes.size() + trailer);
  return buffer_of(bytes);
}

// Filled in afterwards, as camera sources do: GStreamer knows no Bayer layouts.
Owned<GstBuffer> with_meta(Owned<GstBuffer> buffer, Size size, int planes, int stride, size_t offset) {
  GstVideoMeta* meta = gst_buffer_add_video_meta(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8,
                                                 size.width, size.height);
  meta->format = GST_VIDEO_FORMAT_ENCODED;
  meta->n_planes = planes;
  meta->stride[0] = stride;
  meta->offset[0] = offset;
  return buffer;
}

}  // namespace gstcl::test
