#include "tests/benchmarks/sweep/inputs.h"

#include "common/pipeline.h"
#include "examples/vision/page.h"
#include "tests/benchmarks/peers/video_converter.h"
#include "tests/benchmarks/support/footage.h"
#include "tests/benchmarks/support/options.h"
#include "tests/benchmarks/vision_opencv.h"

namespace gstcl::sweep {
namespace {

constexpr size_t kMostCopies = 64;

std::shared_ptr<GstCLContext> new_context() {
  GError* error = nullptr;
  GstCLContext* context = gst_cl_context_new(nullptr, &error);
  throw_if(error);
  return {context, g_object_unref};
}

size_t copies_of(const Frame& frame) { return std::min(kBytesInRotation / frame.bytes + 1, kMostCopies); }

void pack_bit_stream(std::span<const ushort> samples, int depth, uchar* out) {
  unsigned bits = 0;
  int count = 0;
  for (const ushort sample : samples) {
    bits |= sample << count;
    for (count += depth; count >= 8; count -= 8, bits >>= 8) *out++ = bits;
  }
}

void pack_mipi(std::span<const ushort> samples, int depth, uchar* out) {
  const int low_bits = depth - 8;
  unsigned bits = 0;
  int count = 0;
  for (const ushort sample : samples) {
    *out++ = sample >> low_bits;
    bits |= sample % (1 << low_bits) << count;
    count = (count + low_bits) % 8;
    if (count == 0) *out++ = std::exchange(bits, 0);
  }
}

// `format` is rggb, then the depth and the packing.
void fill_bayer(const cv::Mat& mosaic, const std::string& format, const cv::Mat& plane) {
  if (format == "rggb") return mosaic.copyTo(plane);
  const int depth = std::stoi(format.substr(4));
  cv::Mat samples;
  mosaic.convertTo(samples, CV_16U, ((1 << depth) - 1) / 255.0);
  // Full scale repeats a byte, so 16 bits read the same in either order.
  if (plane.depth() == CV_16U) return samples.copyTo(plane);
  // Packed rows hold whole groups of four pixels.
  cv::copyMakeBorder(samples, samples, 0, 0, 0, -samples.cols & 3, cv::BORDER_REFLECT_101);
  const auto pack = format.ends_with("sp") ? pack_bit_stream : pack_mipi;
  cv::parallel_for_({0, plane.rows}, [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y)
      pack({samples.ptr<ushort>(y), samples.step1()}, depth, plane.data + y * plane.step);
  });
}

}  // namespace

cv::Mat piece_of_page() { return draw_page(kUltraHd, 0)({100, 700, 1024, 768}); }

Inputs::Inputs(Shape shape, cv::Mat photograph, cv::Mat page)
    : shape(shape),
      maps(shape.size),
      context(new_context()),
      photograph_(std::move(photograph)),
      page_(std::move(page)) {}

Frame Inputs::make(const std::string& format, Content content) {
  Frame made(format, shape.size, shape.rows);
  if (content == Content::kPhotographMask || content == Content::kTextMask) {
    const Frame& grey = frame("GRAY8", content == Content::kTextMask ? Content::kText : Content::kPhotograph);
    vision::reference(std::array<vision::Step, 2>{vision::Blur{5, 0}, vision::Otsu()}, grey.planes[0])
        .copyTo(made.planes[0]);
  } else if (format == "RGBx") {
    mirrored(content == Content::kText ? page_ : photograph_, {{}, shape.size}).copyTo(made.planes[0]);
  } else if (is_bayer(format)) {
    fill_bayer(mosaic(frame("RGBx", content).planes[0]), format, made.planes[0]);
  } else {
    const Frame& colours = frame("RGBx", content);
    video_converter(colours, made).run(colours, made);
  }
  return made;
}

const Frame& Inputs::frame(const std::string& format, Content content) {
  Frame& known = inputs_[{format, content}].frame;
  if (!known.memory) known = make(format, content);
  return known;
}

const std::vector<Owned<GstBuffer>>& Inputs::buffers(const std::string& format, Content content) {
  const Frame& source = frame(format, content);
  std::vector<Owned<GstBuffer>>& buffers = inputs_[{format, content}].buffers;
  while (buffers.size() < copies_of(source)) {
    GError* error = nullptr;
    Owned<GstBuffer> buffer(gst_cl_context_new_buffer(context.get(), source.bytes, &error));
    throw_if(error);
    if (gst_buffer_fill(buffer.get(), 0, source.memory.get(), source.bytes) != source.bytes)
      throw std::runtime_error("A new buffer cannot be written");
    source.add_video_meta(buffer.get());
    buffers.push_back(std::move(buffer));
  }
  return buffers;
}

const std::vector<Frame>& Inputs::copies(const std::string& format, Content content, Peer& peer) {
  const Frame& source = frame(format, content);
  std::vector<Frame>& copies = inputs_[{format, content}].copies;
  while (copies.size() < copies_of(source)) copies.push_back(peer.copy_of(source));
  return copies;
}

}  // namespace gstcl::sweep
