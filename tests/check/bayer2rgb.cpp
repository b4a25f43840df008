#include <algorithm>

#include "tests/check/support/demosaic.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

std::string to_rgbx(const std::string& properties = "") { return demosaic_to("RGBx", kMalvar.name, properties); }

void check_sizes(const Demosaic& method, const std::string& input, const std::string& output) {
  Harness harness(demosaic_to(output, method.name));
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

// The orders take turns, since each pair of order and packing is a program to compile.
std::vector<std::string> every_layout() {
  std::vector<std::string> formats;
  for (const char* layout : kBayerLayouts)
    formats.push_back(join(kBayerOrders[formats.size() % std::size(kBayerOrders)], layout));
  return formats;
}

void check_layout(const Mosaic& mosaic, Owned<GstBuffer> buffer, const std::string& properties = "") {
  Harness harness(to_rgbx(properties));
  check_demosaic(filter(harness, mosaic.caps(), std::move(buffer)), kMalvar, mosaic);
}

TEST(bilinear_is_exact_in_every_order) {
  for (const char* order : kBayerOrders) check_sizes(kBilinear, order, "RGBx");
}

TEST(malvar_is_exact_in_every_order) {
  for (const char* order : kBayerOrders) check_sizes(kMalvar, order, "RGBx");
}

TEST(writes_every_format) {
  for (const char* format : kFormats) check_sizes(kBilinear, "rggb", format);
}

TEST(writes_deep_and_yuv_formats) {
  for (const char* format : kDeepAndYuvFormats) check_sizes(kMalvar, "bggr12le", format);
  check_sizes(kBilinear, "rggb", "RGBA64_LE");
  check_sizes(kBilinear, "rggb", "NV12");
}

TEST(writes_the_colorimetry_and_chroma_siting_that_downstream_asks_for) {
  const Mosaic mosaic("bggr12le", kSmall, noise);
  for (const std::string wanted :
       {"NV12,colorimetry=bt709,chroma-site=mpeg2", "NV12,colorimetry=bt2020,chroma-site=cosited",
        "I420,colorimetry=(string)1:4:5:1,chroma-site=jpeg"}) {
    const Case label(wanted);
    Harness harness("clbayer2rgb");
    harness.set_output_caps("video/x-raw,format=" + wanted);
    const Picture result = filter(harness, mosaic);
    const Owned<GstCaps> asked = parse_caps("video/x-raw,format=" + wanted);
    CHECK(gst_caps_is_subset(harness.output_caps().get(), asked.get()));
    check_demosaic(result, kMalvar, mosaic);
  }
}

TEST(deep_input_prefers_rgba64) {
  Harness harness("clbayer2rgb");
  CHECK_EQ(filter(harness, Mosaic("bggr12le", kSmall, noise)).format(), "RGBA64_LE");
  CHECK_EQ(filter("clbayer2rgb ! " + kTone, Mosaic("bggr12le", kSmall, noise)).format(), "RGBA64_LE");
  CHECK_EQ(filter("clbayer2rgb", Mosaic("bggr", kSmall, noise)).full_scale(), 255);
}

TEST(reads_every_layout) {
  for (const std::string& input : every_layout()) check_sizes(kMalvar, input, "RGBA64_LE");
  check_sizes(kBilinear, "grbg16le", "BGR");
}

TEST(reads_packed_rows_that_end_anywhere_in_a_group) {
  for (const std::string& input : every_layout()) {
    if (!input.ends_with('m') && !input.ends_with('p')) continue;
    Harness harness(demosaic_to("RGBA64_LE", kMalvar.name));
    for (int width = 2; width < 22; ++width) {
      const Case label(input, ", ", width, " wide");
      const Mosaic mosaic(input, {width, 3}, noise);
      check_demosaic(filter(harness, mosaic), kMalvar, mosaic);
    }
  }
}

TEST(reads_every_layout_from_a_dump) {
  for (const std::string& input : every_layout()) {
    const Case label(input);
    const std::vector<Mosaic> frames = footage(2, input);
    const std::string chain = demosaic_to("RGBA64_LE", kMalvar.name);
    TempDir dir;
    Pipeline pipeline(join(dump_source(dir, frames), " ! ", chain, " ! fakesink name=sink"));
    const Buffers& output = pipeline.collect("sink");
    pipeline.run().check_clean();
    check_frames(output, filter_each(chain, frames));
  }
}

TEST(a_bpp_field_gives_the_true_depth) {
  Harness harness(demosaic_to("RGBA64_LE", kMalvar.name));
  for (const auto& [input, depth] : {std::pair{"bggr16", 10}, {"bggr16", 14}, {"bggr16", 16}, {"bggr12", 10}}) {
    const Case label(input, " with bpp=", depth);
    Mosaic mosaic(input, kSmall, noise);
    mosaic.stated_depth = depth;
    noise(mosaic.plane, mosaic.full_scale(), 1);
    check_demosaic(filter(harness, mosaic), kMalvar, mosaic);
  }
}

TEST(full_scale_maps_to_full_scale_and_more_clips) {
  Harness harness(to_rgbx());
  const Picture all_white("RGBx", kSmall, white);
  for (const char* input : {"bggr", "bggr10le", "bggr12le", "bggr14le", "bggr16le", "bggr10be"}) {
    const Case label(input);
    Mosaic mosaic(input, kSmall, white);
    check_same(filter(harness, mosaic), all_white);
    if (mosaic.depth() == 8) continue;
    noise(mosaic.plane, std::min(2 * mosaic.full_scale(), 65535), 1);
    mosaic.plane.at(7, 7) = 65535;
    check_demosaic(filter(harness, mosaic), kMalvar, mosaic);
  }
}

TEST(full_scale_maps_to_sixteen_bits_exactly) {
  for (const std::string& input : every_layout()) {
    const Case label(input);
    check_same(filter(demosaic_to("RGBA64_LE", kMalvar.name), Mosaic(input, kSmall, white)),
               Picture("RGBA64_LE", kSmall, white));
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
                         " stride=77 ! ", to_rgbx(), " ! fakesink name=sink"));
  const Buffers& output = pipeline.collect("sink");
  pipeline.run().check_clean();
  check_frames(output, {filter(to_rgbx(), mosaic)});
}

TEST(refuses_to_guess_a_stride) {
  const Mosaic fits_none("bggr", kSmall, noise);
  check_refused(to_rgbx(), fits_none.caps(), padded(fits_none, 77), {"stride", join(77 * 35), "67", "35"});
  // Rows of 67, 68 and 72 bytes all leave a short trailer.
  const Mosaic fits_several("bggr", {67, 4}, noise);
  check_refused(to_rgbx(), fits_several.caps(), padded(fits_several, 72, 5), {"stride", join(72 * 4 + 5)});
}

TEST(refuses_a_stride_that_does_not_fit) {
  const Mosaic mosaic("bggr", kSmall, noise);
  check_refused(to_rgbx("stride=60"), mosaic, {"60"});
  check_refused(to_rgbx("stride=80"), mosaic, {join(mosaic.bytes().size())});
}

}  // namespace
}  // namespace gstcl::test
