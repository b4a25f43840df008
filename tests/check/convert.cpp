// clconvert's formats and levels, against exact arithmetic and videoconvertscale.
#include <algorithm>

#include "tests/check/support/cl_calls.h"
#include "tests/check/support/exact_colours.h"

namespace gstcl::test {
namespace {

void check_converted(Harness& harness, const Picture& input) {
  const Picture output = filter(harness, input);
  const Case label(input.caps(), " to ", output.caps());
  check_within_codes(output, exactly(input, output), GST_VIDEO_INFO_IS_YUV(&input.info) ? kFromYuv : kRounding);
}

void check_at_every_size(const std::string& from, const std::string& to) {
  Harness harness(into("format=" + to));
  for (const Size size : kSizes) check_converted(harness, {from, size, noise});
  check_converted(harness, {from, {2051, 9}, noise});
}

TEST(between_formats_of_one_plane) {
  for (const auto& [from, to] : {std::pair{"RGBx", "BGR"},
                                 {"BGR", "xRGB"},
                                 {"ARGB", "RGBA64_LE"},
                                 {"RGBA64_LE", "ABGR"},
                                 {"xBGR", "GRAY8"},
                                 {"GRAY8", "BGRA"},
                                 {"GRAY16_BE", "GRAY16_LE"}}) {
    check_at_every_size(from, to);
  }
}

TEST(a_filter_upstream_changes_no_byte) {
  for (const auto& [from, to] : {std::pair{"ARGB", "BGRA"}, {"RGBx", "NV12"}}) {
    const Picture input(from, {641, 7}, noise);
    const std::string caps = join("format=", to);
    const Picture alone = filter(into(caps), input);
    check_within_codes(alone, exactly(input, alone), kRounding);
    check_same(filter(into(caps, "clupload ! clconvert"), input), alone);
  }
}

TEST(to_yuv) {
  for (const auto& [from, to] :
       {std::pair{"RGBx", "NV12"}, {"BGRx", "NV12"}, {"RGBA64_LE", "I420"}, {"GRAY16_LE", "NV12"}})
    check_at_every_size(from, to);
}

TEST(from_yuv) {
  for (const char* from : {"NV12", "I420", "YUY2", "UYVY"}) check_at_every_size(from, "BGRx");
}

TEST(colorimetry_range_and_siting_are_honoured) {
  for (const char* colorimetry : {"bt601", "bt709", "bt2020", "1:4:0:0"}) {
    for (const char* site : {"jpeg", "mpeg2", "cosited"}) {
      const std::string fields = join("colorimetry=(string)", colorimetry, ",chroma-site=", site);
      Harness encode(into("format=NV12," + fields)), decode(into("format=RGBx"));
      check_converted(encode, {"RGBx", kSmall, noise});
      check_converted(decode, stating({"NV12", kSmall, noise}, fields));
    }
  }
}

TEST(yuv_changes_its_colorimetry_and_siting) {
  const Picture input = stating({"NV12", kSmall, noise}, "colorimetry=bt709,chroma-site=mpeg2");
  for (const char* colorimetry : {"bt709", "1:4:0:0"}) {
    Harness harness(into(join("format=I420,chroma-site=v-cosited,colorimetry=(string)", colorimetry)));
    check_converted(harness, input);
  }
}

TEST(chroma_that_stays_in_place_is_not_blurred) {
  for (const char* site : {"chroma-site=jpeg", "chroma-site=mpeg2", "chroma-site=cosited"}) {
    for (const auto& [from, to] : {std::pair{"NV12", "I420"}, {"I420", "NV12"}}) {
      Harness harness(into(join("format=", to)));
      for (const Size size : {Size{1, 1}, {6, 3}, kSmall, {1040, 6}}) {
        const Picture input = stating({from, size, noise}, site);
        Picture output = filter(harness, input), same = output;
        same.planes = input.planes;
        check_same(output, same);
      }
    }
  }
  const Picture input = stating({"YUY2", kSmall, noise}, "chroma-site=mpeg2");
  Picture output = filter(into("format=NV12"), input), exact = output;
  exact.planes[0] = input.planes[0];
  for (const size_t c : {1, 2}) {
    exact.planes[c].fill(
        [&](int x, int y) { return (input.planes[c].at(x, 2 * y) + clamped_at(input.planes[c], x, 2 * y + 1)) / 2; });
  }
  check_close(output, exact, 0.5);
}

TEST(padded_planes_are_read) {
  for (const char* format : {"I420", "YUY2"}) {
    const Picture input(format, kSmall, noise);
    Harness harness(into("format=BGRx"));
    check_same(filter(harness, input.caps(), pack(input, {5, 3})), filter(harness, input));
  }
}

TEST(a_sensors_grey_in_every_packing) {
  for (const char* format : {"GRAY10", "GRAY12", "GRAY10m", "GRAY12m", "GRAY10sp", "GRAY12sp", "GRAY12p"}) {
    Harness harness("clconvert");
    for (const Size size : {Size{1, 1}, {3, 5}, kSmall, {1030, 6}}) {
      const Case label(format, ' ', size);
      const Mosaic input(format, size, noise);
      check_within_codes(filter(harness, input), stretched(input.plane, 0, input.full_scale()), kRounding);
    }
  }
}

TEST(levels_stretch_and_clip) {
  const Picture input("GRAY16_LE", kSmall, noise);
  for (const char* format : {"GRAY16_LE", "NV12"}) {
    const Picture output = filter(into(join("format=", format), "clconvert black-level=9000 white-level=40950"), input);
    check_within_codes(output, exactly(stretched(input.planes[0], 9000, 40950), output), kRounding);
  }
  check_refused("clconvert black-level=300", Picture("GRAY8", kSmall), {"black-level=300", "255"});
  check_refused("clconvert white-level=4095", Picture("GRAY8", kSmall), {"white-level=4095", "8-bit"});
}

TEST(a_narrow_range_of_levels_is_still_rounded_once) {
  Picture input("GRAY16_LE", kSmall, noise);
  for (double& sample : input.planes[0].samples) sample = 60000 + std::fmod(sample, 16);
  const Picture output = filter("clconvert black-level=60001 white-level=60012", input);
  check_within_codes(output, stretched(input.planes[0], 60001, 60012), kRounding);
}

TEST(levels_clip_each_colour_on_the_way_to_grey) {
  const Picture input("RGB", kSmall, noise);
  // With a filter before it, the conversion is another kernel's.
  for (const char* before : {"", "clupload ! "}) {
    const Picture output =
        filter(into("format=GRAY8", join(before, "clconvert black-level=14 white-level=141")), input);
    check_within_codes(output, exactly(levelled(input, 14, 141), output), kRounding);
  }
}

TEST(levels_apply_where_bytes_would_only_move) {
  for (const auto& [from, to] : {std::pair{"RGBx", "BGR"}, {"GRAY8", "BGRA"}}) {
    const Picture input(from, kSmall, noise);
    const Picture output = filter(into(join("format=", to), "clconvert black-level=14 white-level=141"), input);
    check_within_codes(output, exactly(levelled(input, 14, 141), output), kRounding);
  }
}

TEST(black_comes_off_where_the_levels_leave_a_gain_of_one) {
  const Picture input("RGBx", kSmall, noise);
  for (const char* before : {"", "clupload ! "}) {
    const Picture output = filter(into("format=BGR", join(before, "clconvert black-level=1 white-level=256")), input);
    check_within_codes(output, exactly(levelled(input, 1, 256), output), kRounding);
  }
}

TEST(levels_of_yuv_stretch_luma_alone) {
  const Picture input("NV12", kSmall, noise);
  Picture output = filter(into("format=I420", "clconvert white-level=200"), input), exact = output;
  exact.planes = input.planes;
  for (double& luma : exact.planes[0].samples) luma = std::clamp(16 + (luma - 16) * 219 / 184, 0.0, 255.0);
  check_close(output, exact, kRounding);
}

TEST(agrees_with_videoconvertscale_on_smooth_pictures) {
  for (const auto& [from, to] : {std::pair{"RGBx", "NV12"}, {"NV12", "BGRx"}, {"YUY2", "NV12"}, {"NV12", "I420"}}) {
    const Case label(from, " to ", to);
    const Picture input(from, {320, 240}, waves);
    const std::string caps = join("format=", to);
    // Its matrices have 8 bits and it rounds down.
    check_close(filter(into(caps), input), filter(into(caps, stock_converter(input, to)), input), 3);
  }
}

template <class Frame>
void check_fuses(const std::string& chain, const Frame& frame) {
  const Case label(chain);
  constexpr int kFrames = 10;
  const auto run = [&](const std::string& elements, const char* fuses) {
    const ScopedEnv fusion("GST_CL_FUSION", fuses);
    Harness harness(elements);
    const Picture first = filter(harness, frame);
    const Calls before = calls_so_far();
    for (int i = 0; i < kFrames; ++i) filter(harness, frame);
    return std::pair(first, (calls_so_far() - before)[Call::launch]);
  };
  const std::string converted = into("format=NV12", chain + " ! clconvert");
  const auto [fused, fused_launches] = run(converted, "1");
  const auto [unfused, unfused_launches] = run(converted, "0");
  check_same(fused, unfused);
  CHECK_EQ(fused_launches, kFrames);
  CHECK(unfused_launches >= 2 * kFrames, unfused_launches);
}

TEST(a_final_conversion_fuses) {
  constexpr Size kSeveralStrips = {1101, 37};
  check_fuses(kDemosaicToRgbx, Mosaic("rggb", kSeveralStrips, noise));
  for (const std::string& chain : {std::string("clautogamma mode=fixed"), kRemap, kBlur, join(kRemap, " ! ", kBlur)})
    check_fuses(chain, Picture("RGBx", kSeveralStrips, noise));
}

}  // namespace
}  // namespace gstcl::test
