#include <algorithm>
#include <array>

#include "tests/check/support/border.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

// Weights, in sixteenths, of the samples around one that lacks a colour.
struct Stencil {
  double centre, row_near, column_near, diagonal, row_far, column_far;

  [[nodiscard]] Stencil transposed() const { return {centre, column_near, row_near, diagonal, column_far, row_far}; }
};

struct Method {
  const char* name;
  Stencil green, from_row, from_diagonals;
};

constexpr Method kBilinear = {"bilinear", {0, 4, 4, 0, 0, 0}, {0, 8, 0, 0, 0, 0}, {0, 0, 0, 4, 0, 0}};
// Malvar, He and Cutler, "High-quality linear interpolation for demosaicing of Bayer-patterned color images", figure 2.
constexpr Method kMalvar = {"malvar", {8, 4, 4, 0, -2, -2}, {10, 8, 0, -2, -2, 1}, {12, 0, 0, 4, -3, -3}};

Stencil stencil_for(const Method& method, const Mosaic& mosaic, int colour, int x, int y) {
  if (mosaic.colour_at(x, y) == colour) return {16, 0, 0, 0, 0, 0};
  if (colour == GST_VIDEO_COMP_G) return method.green;
  if (mosaic.colour_at(x + 1, y) == colour) return method.from_row;
  if (mosaic.colour_at(x, y + 1) == colour) return method.from_row.transposed();
  return method.from_diagonals;
}

// From 0 to 1.
Plane exact_colour(const Method& method, const Mosaic& mosaic, int colour) {
  const Size size = mosaic.plane.size;
  const double full_scale = mosaic.full_scale();
  Plane plane(size);
  plane.fill([&](int x, int y) {
    const auto at = [&](int right, int down) {
      return std::min(full_scale, mosaic.plane.at(*border_index(Border::reflect_101, x + right, size.width),
                                                  *border_index(Border::reflect_101, y + down, size.height)));
    };
    const Stencil weight = stencil_for(method, mosaic, colour, x, y);
    const double sum = weight.centre * at(0, 0) + weight.row_near * (at(-1, 0) + at(1, 0)) +
                       weight.column_near * (at(0, -1) + at(0, 1)) +
                       weight.diagonal * (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) +
                       weight.row_far * (at(-2, 0) + at(2, 0)) + weight.column_far * (at(0, -2) + at(0, 2));
    return std::clamp(sum / 16 / full_scale, 0.0, 1.0);
  });
  return plane;
}

// In the format and colorimetry of `output`.
void check_demosaic(const Picture& output, const Method& method, const Mosaic& mosaic) {
  const std::array rgb = {exact_colour(method, mosaic, 0), exact_colour(method, mosaic, 1),
                          exact_colour(method, mosaic, 2)};
  Picture exact(output.format(), mosaic.plane.size);
  const double full_scale = exact.full_scale();
  if (GST_VIDEO_INFO_IS_RGB(&exact.info)) {
    for (size_t plane = 0; plane < exact.planes.size(); ++plane) {
      exact.planes[plane].fill([&](int x, int y) { return full_scale * (plane < 3 ? rgb[plane].at(x, y) : 1); });
    }
  } else {
    double red = 0.2126, blue = 0.0722;  // where the caps name no matrix
    gst_video_color_matrix_get_Kr_Kb(output.info.colorimetry.matrix, &red, &blue);
    exact.planes[0].fill([&](int x, int y) {
      return full_scale * (red * rgb[0].at(x, y) + (1 - red - blue) * rgb[1].at(x, y) + blue * rgb[2].at(x, y));
    });
  }
  check_close(output, exact, 1);
}

std::string chain(const Method& method, const std::string& format = "RGBx", const std::string& properties = "") {
  return join("clbayer2rgb name=demosaic method=", method.name, ' ', properties, " ! ", only_format(format));
}

void check_sizes(const Method& method, const std::string& input, const std::string& output) {
  Harness harness(chain(method, output));
  for (const Size size : kSizes) {
    if (size.width < 2) continue;
    for (const Pattern pattern : kPatterns) {
      const Case label(method.name, ' ', input, " to ", output, ' ', size);
      const Mosaic mosaic(input, size, pattern);
      const Picture result = filter(harness, mosaic);
      CHECK_EQ(result.format(), output);
      check_demosaic(result, method, mosaic);
    }
  }
}

void check_layout(const Mosaic& mosaic, Owned<GstBuffer> buffer, const std::string& properties = "") {
  Harness harness(chain(kMalvar, "RGBx", properties));
  check_demosaic(filter(harness, mosaic.caps(), std::move(buffer)), kMalvar, mosaic);
}

Owned<GstBuffer> padded(const Mosaic& mosaic, size_t stride, size_t trailer = 0, size_t offset = 0) {
  Bytes bytes = mosaic.bytes(stride);
  bytes.insert(bytes.begin(), offset, 0);
  bytes.resize(bytes.size() + trailer);
  return buffer_of(bytes);
}

// Filled in afterwards, as camera sources do: GStreamer knows no Bayer layouts.
Owned<GstBuffer> with_meta(Owned<GstBuffer> buffer, Size size, int planes, int stride, size_t offset = 0) {
  GstVideoMeta* meta = gst_buffer_add_video_meta(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8,
                                                 size.width, size.height);
  meta->format = GST_VIDEO_FORMAT_ENCODED;
  meta->n_planes = planes;
  meta->stride[0] = stride;
  meta->offset[0] = offset;
  return buffer;
}

TEST(bilinear_is_exact_in_every_order) {
  for (const char* order : {"rggb", "bggr", "gbrg", "grbg"}) check_sizes(kBilinear, order, "RGBx");
}

TEST(malvar_is_exact_in_every_order) {
  for (const char* order : {"rggb", "bggr", "gbrg", "grbg"}) check_sizes(kMalvar, order, "RGBx");
}

TEST(writes_every_format) {
  for (const char* format : kFormats) check_sizes(kBilinear, "rggb", format);
}

TEST(reads_every_depth) {
  for (const char* input : {"bggr10le", "bggr12le", "bggr14le", "bggr16le"}) check_sizes(kMalvar, input, "RGBx");
  check_sizes(kBilinear, "grbg16le", "BGR");
}

TEST(full_scale_maps_to_full_scale_and_more_clips) {
  Harness harness(chain(kMalvar));
  const Picture all_white("RGBx", kSmall, white);
  for (const char* input : {"bggr", "bggr10le", "bggr12le", "bggr14le", "bggr16le"}) {
    const Case label(input);
    Mosaic mosaic(input, kSmall, white);
    check_same(filter(harness, mosaic), all_white);
    if (mosaic.depth() == 8) continue;
    noise(mosaic.plane, std::min(2 * mosaic.full_scale(), 65535), 1);
    mosaic.plane.at(7, 7) = 65535;
    check_demosaic(filter(harness, mosaic), kMalvar, mosaic);
  }
}

TEST(method_is_malvar_until_changed_while_playing) {
  Harness harness("clbayer2rgb name=demosaic ! " + only_format("RGBx"));
  const Mosaic mosaic("rggb", kSmall, noise);
  check_demosaic(filter(harness, mosaic), kMalvar, mosaic);
  set_property(harness.element("demosaic"), "method", "bilinear");
  check_demosaic(filter(harness, mosaic), kBilinear, mosaic);
}

TEST(follows_downstream_to_a_new_format) {
  Harness harness("clbayer2rgb method=bilinear");
  const Mosaic mosaic("rggb", kSmall, noise);
  for (const std::string format : {"RGBx", "GRAY8", "BGR"}) {
    harness.set_output_caps("video/x-raw,format=" + format);
    const Picture result = filter(harness, mosaic);
    CHECK_EQ(result.format(), format);
    check_demosaic(result, kBilinear, mosaic);
  }
}

TEST(finds_the_usual_paddings_from_the_size) {
  for (const char* format : {"bggr", "bggr12le"}) {
    const Mosaic mosaic(format, kSmall, noise);
    for (size_t multiple = 1; multiple <= 256; multiple *= 2) {
      const Case label(format, " padded to ", multiple);
      const size_t stride = GST_ROUND_UP_N(mosaic.row_bytes(), multiple);
      check_layout(mosaic, padded(mosaic, stride));
      if (multiple >= 32) check_layout(mosaic, padded(mosaic, stride, 11));
    }
  }
}

TEST(prefers_the_padding_that_fills_the_buffer) {
  // Unpadded rows with a trailer of 4 bytes would fit too.
  const Mosaic mosaic("bggr", {67, 4}, noise);
  check_layout(mosaic, padded(mosaic, 68));
}

TEST(takes_stride_and_offset_from_a_video_meta) {
  const Mosaic mosaic("bggr12le", kSmall, noise);
  check_layout(mosaic, with_meta(padded(mosaic, 150, 500, 38), kSmall, 1, 150, 38));
  check_layout(mosaic, with_meta(padded(mosaic, 151, 0, 3), kSmall, 1, 151, 3));
}

TEST(ignores_a_video_meta_without_planes_or_stride) {
  const Mosaic mosaic("bggr", kSmall, noise);
  check_layout(mosaic, with_meta(padded(mosaic, 96), kSmall, 0, 70));
  check_layout(mosaic, with_meta(padded(mosaic, 96), kSmall, 1, 0));
}

TEST(stride_property_comes_first) {
  const Mosaic mosaic("bggr", kSmall, noise);
  check_layout(mosaic, padded(mosaic, 77), "stride=77");
  check_layout(mosaic, padded(mosaic, 77, (96 - 77) * kSmall.height), "stride=77");
  check_layout(mosaic, with_meta(padded(mosaic, 77), kSmall, 1, 70), "stride=77");
}

TEST(takes_the_stride_from_the_parser) {
  const Mosaic mosaic("bggr", kSmall, noise);
  TempDir dir;
  Pipeline pipeline(join("filesrc location=\"", dir.write("dump.raw", mosaic.bytes(77)), "\" ! ", parser_for(mosaic),
                         " stride=77 ! ", chain(kMalvar), " ! fakesink name=sink"));
  const Buffers& output = pipeline.collect("sink");
  pipeline.run().check_clean();
  check_frames(output, {filter(chain(kMalvar), mosaic)});
}

TEST(refuses_to_guess_a_stride) {
  const Mosaic fits_none("bggr", kSmall, noise);
  check_refused(chain(kMalvar), fits_none.caps(), padded(fits_none, 77), {"stride", join(77 * 35), "67", "35"});
  // Rows of 67, 68 and 72 bytes all leave a short trailer.
  const Mosaic fits_several("bggr", {67, 4}, noise);
  check_refused(chain(kMalvar), fits_several.caps(), padded(fits_several, 72, 5), {"stride", join(72 * 4 + 5)});
}

TEST(refuses_a_stride_that_does_not_fit) {
  const Mosaic mosaic("bggr", kSmall, noise);
  check_refused(chain(kMalvar, "RGBx", "stride=60"), mosaic, {"60"});
  check_refused(chain(kMalvar, "RGBx", "stride=80"), mosaic, {join(mosaic.bytes().size())});
}

}  // namespace
}  // namespace gstcl::test
