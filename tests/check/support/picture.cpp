#include "tests/check/support/picture.h"

#include <cmath>
#include <random>

#include "tests/check/support/check.h"

namespace gstcl::test {
namespace {

constexpr uint8_t kJunk = 0xA5;

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}
  int up_to(int largest) { return static_cast<int>((engine_() >> 33) % (largest + 1)); }

 private:
  std::linear_congruential_engine<uint64_t, 6364136223846793005U, 1442695040888963407U, 0> engine_;  // Knuth's MMIX
};

size_t byte_of(const GstVideoInfo& layout, size_t component, int x, int y) {
  return GST_VIDEO_INFO_COMP_OFFSET(&layout, component) +
         static_cast<size_t>(y) * GST_VIDEO_INFO_COMP_STRIDE(&layout, component) +
         static_cast<size_t>(x) * GST_VIDEO_INFO_COMP_PSTRIDE(&layout, component);
}

int sample_bytes(const GstVideoInfo& info) { return GST_VIDEO_INFO_COMP_DEPTH(&info, 0) / 8; }

// How far a sample is shifted right to give its byte number `byte`.
int shift_of(const GstVideoInfo& info, int byte) {
  return 8 * (GST_VIDEO_FORMAT_INFO_IS_LE(info.finfo) ? byte : sample_bytes(info) - 1 - byte);
}

Owned<GstBuffer> pack_as(const Picture& picture, const GstVideoInfo& layout) {
  Bytes bytes(layout.size, kJunk);
  for (size_t component = 0; component < picture.planes.size(); ++component) {
    const Plane& plane = picture.planes[component];
    for (int y = 0; y < plane.size.height; ++y) {
      for (int x = 0; x < plane.size.width; ++x) {
        for (int byte = 0; byte < sample_bytes(layout); ++byte) {
          bytes[byte_of(layout, component, x, y) + byte] = std::lround(plane.at(x, y)) >> shift_of(layout, byte);
        }
      }
    }
  }
  return buffer_of(bytes);
}

void check_x_bytes(const Bytes& bytes, const GstVideoInfo& layout) {
  if (GST_VIDEO_INFO_HAS_ALPHA(&layout) || GST_VIDEO_INFO_COMP_PSTRIDE(&layout, 0) != 4) return;
  const int after_green = GST_VIDEO_INFO_COMP_POFFSET(&layout, GST_VIDEO_COMP_G) == 1 ? 2 : -2;
  for (int y = 0; y < layout.height; ++y) {
    for (int x = 0; x < layout.width; ++x) {
      const int x_byte = bytes[byte_of(layout, GST_VIDEO_COMP_G, x, y) + after_green];
      CHECK(x_byte == 255, x_byte, " at ", x, ',', y);
    }
  }
}

}  // namespace

void noise(Plane& plane, int full_scale, unsigned seed) {
  Random random(seed);
  plane.fill([&](int, int) { return random.up_to(full_scale); });
}

void scene(Plane& plane, int full_scale, unsigned seed) {
  Random random(seed);
  const int step = full_scale / 32;
  const int floor = step * (1 + random.up_to(7)), ramp = step * (2 + random.up_to(6)), tile = 5 + random.up_to(8);
  plane.fill([&](int x, int y) {
    const int slope = ramp * (x % 97 + y % 61) / 156;
    const int edge = (x / tile + y / tile) % 3 == 0 ? 6 * step : 0;
    return floor + slope + edge + random.up_to(step);
  });
}

Picture::Picture(const std::string& format, Size size) {
  CHECK(gst_video_info_set_format(&info, gst_video_format_from_string(format.c_str()), size.width, size.height));
  for (guint component = 0; component < GST_VIDEO_INFO_N_COMPONENTS(&info); ++component) {
    planes.emplace_back(
        Size{GST_VIDEO_INFO_COMP_WIDTH(&info, component), GST_VIDEO_INFO_COMP_HEIGHT(&info, component)});
  }
}

Picture::Picture(const std::string& format, Size size, Pattern pattern, unsigned seed) : Picture(format, size) {
  for (size_t component = 0; component < planes.size(); ++component) {
    pattern(planes[component], full_scale(), seed * GST_VIDEO_MAX_COMPONENTS + component);
  }
}

std::string Picture::caps() const {
  return join("video/x-raw,format=", format(), ",width=", info.width, ",height=", info.height, ",framerate=25/1",
              fields);
}

double Picture::black(size_t plane) const {
  if (plane == GST_VIDEO_COMP_A) return full_scale();
  if (!GST_VIDEO_INFO_IS_YUV(&info)) return 0;
  if (plane != GST_VIDEO_COMP_Y) return 128;
  return info.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255 ? 0 : 16;
}

Picture stating(Picture picture, const std::string& fields) {
  picture.fields += ',' + fields;
  const Owned<GstCaps> caps = parse_caps(picture.caps());
  CHECK(gst_video_info_from_caps(&picture.info, caps.get()), picture.caps());
  return picture;
}

Picture flat(const std::string& format, Size size, double value) {
  Picture picture(format, size);
  for (Plane& plane : picture.planes) plane.samples.assign(plane.samples.size(), value);
  return picture;
}

Owned<GstBuffer> pack(const Picture& picture) { return pack_as(picture, picture.info); }

Owned<GstBuffer> pack(const Picture& picture, Padding padding) {
  GstVideoInfo layout = picture.info;
  layout.size = padding.before_frame;
  // Component n is the first of plane n. The last pixel of a YUY2 row takes a whole pair's bytes.
  const bool in_pairs = GST_VIDEO_INFO_IS_YUV(&layout) && GST_VIDEO_INFO_N_PLANES(&layout) == 1;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES(&layout); ++plane) {
    const Size size = picture.planes[plane].size;
    layout.offset[plane] = layout.size;
    const int width = in_pairs ? GST_ROUND_UP_2(size.width) : size.width;
    layout.stride[plane] = width * GST_VIDEO_INFO_COMP_PSTRIDE(&layout, plane) + padding.after_row;
    layout.size += static_cast<size_t>(layout.stride[plane]) * size.height;
  }
  Owned<GstBuffer> buffer = pack_as(picture, layout);
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(&layout), layout.width,
                                 layout.height, GST_VIDEO_INFO_N_PLANES(&layout), layout.offset, layout.stride);
  return buffer;
}

Picture unpack(GstBuffer* buffer, const GstCaps* caps) {
  GstVideoInfo info;
  CHECK(gst_video_info_from_caps(&info, caps));
  Picture picture(GST_VIDEO_INFO_NAME(&info), {info.width, info.height});
  picture.info = info;
  for (const char* field : {"colorimetry", "chroma-site"}) {
    const char* value = gst_structure_get_string(gst_caps_get_structure(caps, 0), field);
    if (value && GST_VIDEO_INFO_IS_YUV(&info)) picture.fields += join(',', field, "=(string)", value);
  }

  GstVideoFrame frame;
  CHECK(gst_video_frame_map(&frame, &info, buffer, GST_MAP_READ));
  const GstVideoInfo layout = frame.info;
  gst_video_frame_unmap(&frame);

  const Bytes bytes = bytes_of(buffer);
  for (size_t component = 0; component < picture.planes.size(); ++component) {
    picture.planes[component].fill([&](int x, int y) {
      const size_t first = byte_of(layout, component, x, y);
      int sample = 0;
      for (int byte = 0; byte < sample_bytes(layout); ++byte)
        sample |= bytes.at(first + byte) << shift_of(layout, byte);
      return sample;
    });
  }
  check_x_bytes(bytes, layout);
  return picture;
}

std::string sha256_of(const std::vector<Picture>& pictures) {
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  for (const Picture& picture : pictures) {
    const Bytes bytes = bytes_of(pack(picture, {}).get());
    g_checksum_update(sum, bytes.data(), std::ssize(bytes));
  }
  return g_checksum_get_string(sum);
}

void check_close(const Picture& actual, const Picture& exact, double levels) {
  CHECK_EQ(join(actual.format(), ' ', actual.size()), join(exact.format(), ' ', exact.size()));
  const double tolerance = levels * exact.level() + 1e-9;  // for the reference's own rounding
  for (size_t component = 0; component < exact.planes.size(); ++component) {
    const Plane &found = actual.planes[component], &wanted = exact.planes[component];
    for (int y = 0; y < wanted.size.height; ++y) {
      for (int x = 0; x < wanted.size.width; ++x) {
        CHECK(std::abs(found.at(x, y) - wanted.at(x, y)) <= tolerance, "component ", component, " at ", x, ',', y,
              " is ", found.at(x, y), ", not ", wanted.at(x, y));
      }
    }
  }
}

}  // namespace gstcl::test
