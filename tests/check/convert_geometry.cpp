// clconvert's scaling, cropping, turning and borders.
#include <array>
#include <cmath>
#include <functional>

#include "tests/check/support/exact_scaling.h"

namespace gstcl::test {
namespace {

const std::string kStretch = "clconvert add-borders=false";

void check_scaled(const Picture& input, Size size, const Kernel& kernel) {
  const Case label(input.caps(), " to ", size, ' ', kernel.name);
  const Picture output = filter(into(sized(size), join("clconvert interpolation=", kernel.name)), input);
  check_within_codes(output, exactly_scaled(input, size, kernel), kRounding);
}

// A picture of `size` whose pixel (x, y) is that of `input` at source(x, y), or `border` where that is outside.
Picture moved(const Picture& input, Size size, const std::function<std::pair<int, int>(int, int)>& source,
              const std::vector<double>& border = {}) {
  Picture result(input.format(), size);
  for (size_t c = 0; c < result.planes.size(); ++c) {
    const int step = c > 0 && GST_VIDEO_INFO_IS_YUV(&input.info) ? 2 : 1;
    result.planes[c].fill([&](int x, int y) {
      const auto [u, v] = source(step * x, step * y);
      const bool is_inside = u >= 0 && v >= 0 && u < input.size().width && v < input.size().height;
      return is_inside ? input.planes[c].at(u / step, v / step) : border.at(c);
    });
  }
  return result;
}

TEST(scales_every_layout_with_every_filter) {
  for (const char* format : {"GRAY8", "GRAY16_LE", "RGB", "RGBx", "RGBA64_LE", "NV12", "I420"}) {
    for (const Kernel& kernel : kKernels) {
      for (const Size size : {Size{1, 1}, {20, 11}, {150, 77}, {67, 9}})
        check_scaled({format, kSmall, noise}, size, kernel);
    }
  }
}

TEST(scales_from_and_to_every_size) {
  for (const Size size : kSizes) {
    check_scaled({"RGBx", size, noise}, {9, 6}, kKernels[0]);
    check_scaled({"NV12", {9, 6}, noise}, size, kKernels[0]);
  }
}

// Over several strips, and with more taps than a GPU's strip holds at once.
TEST(scales_wide_frames_by_any_ratio) {
  for (const char* format : {"GRAY8", "RGBx"}) {
    for (const int width : {3, 200, 1101, 1500, 2900})
      check_scaled({format, {2203, 9}, noise}, {width, 7}, kKernels[2]);
  }
}

TEST(crops_scales_and_turns_at_once) {
  const Picture input("RGBA", {203, 150}, noise);
  const std::string settings = " left=5 right=2 top=3 video-direction=ur-ll interpolation=";
  for (const Kernel* kernel : std::array<const Kernel*, 2>{nullptr, kKernels}) {
    for (const Size size : {Size{147, 196}, {70, 33}, {21, 99}, {160, 301}}) {
      const char* name = kernel ? kernel->name : "nearest";
      const Case label(size, ' ', name);
      const Framing framing = {{5, 196, 0, size.height, true}, {3, 147, 0, size.width, true}, true};
      check_within_codes(filter(into(sized(size), join(kStretch, settings, name)), input),
                         exactly_framed(input, size, framing, kernel), kRounding);
    }
  }
}

// Between them these have every number of taps that a GPU has a kernel for.
TEST(scales_by_small_ratios) {
  for (const char* format : {"GRAY8", "RGBx"}) {
    for (const Size size : {Size{400, 16}, {200, 8}, {151, 6}, {100, 4}, {75, 3}})
      check_scaled({format, {300, 12}, noise}, size, kKernels[0]);
  }
}

// A flip takes it to the general filter.
TEST(half_the_size_has_the_bytes_of_any_other) {
  const Picture input("RGBA", {539, 17}, noise);
  const std::string crop = kStretch + " left=1 right=2 top=3", size = sized({268, 7});
  const Picture flipped = filter(into(size, crop + " video-direction=vert"), input);
  check_same(filter(into(size, crop), input), filter("videoflip video-direction=vert", flipped));
}

TEST(scaling_keeps_the_siting_of_chroma) {
  for (const char* site : {"chroma-site=mpeg2", "chroma-site=cosited"})
    check_scaled(stating({"NV12", kSmall, noise}, site), {30, 50}, kKernels[0]);
}

TEST(nearest_takes_the_pixel_under_each_centre) {
  const Picture input("RGBx", {60, 30}, noise);
  check_same(filter(into("width=20,height=60", "clconvert interpolation=nearest"), input),
             moved(input, {20, 60}, [](int x, int y) { return std::pair(3 * x + 1, y / 2); }));
}

TEST(fine_stripes_shrink_to_grey) {
  Picture stripes("GRAY8", {700, 8});
  stripes.planes[0].fill([](int x, int) { return x % 2 * 255; });
  for (const Kernel& kernel : kKernels) {
    const Picture small = filter(into("width=100,height=8", join("clconvert interpolation=", kernel.name)), stripes);
    for (int x = 3; x < 97; ++x) CHECK(std::abs(small.planes[0].at(x, 4) - 127.5) < 4, kernel.name, " at ", x);
  }
}

TEST(crops_as_videocrop) {
  for (const char* format : {"RGBx", "NV12"}) {
    const Picture input(format, kSmall, noise);
    check_same(filter("clconvert left=18 right=3 top=4 bottom=9", input),
               moved(input, {46, 22}, [](int x, int y) { return std::pair(x + 18, y + 4); }));
  }
  const Picture input("RGBx", kSmall, noise);
  check_same(filter(into("width=30,height=20", "clconvert left=-1 right=-1 top=-1 bottom=2"), input),
             moved(input, {30, 20}, [](int x, int y) { return std::pair(x + 18, y + 13); }));
  check_refused("clconvert left=40 right=27", input, {"left=40", "right=27", "67x35"});
}

TEST(a_crop_is_scaled_without_what_lies_around_it) {
  const Picture input("RGBx", kSmall, noise);
  const Picture crop = moved(input, {47, 30}, [](int x, int y) { return std::pair(x + 17, y + 5); });
  check_close(filter(into("width=100,height=12", "clconvert left=17 right=3 top=5"), input),
              exactly_scaled(crop, {100, 12}, kKernels[0]), kRounding);
}

TEST(turns_as_videoflip) {
  for (const char* direction : {"90r", "180", "90l", "horiz", "vert", "ul-lr", "ur-ll"}) {
    for (const Picture& input : {Picture("RGBA", kSmall, noise), {"RGB", {1, 3}, noise}, {"NV12", {66, 34}, noise}}) {
      const Case label(direction, ' ', input.caps());
      check_same(filter(join("clconvert video-direction=", direction), input),
                 filter(join("videoflip video-direction=", direction), input));
    }
  }
}

TEST(turns_as_the_tags_say) {
  const Picture input("RGBA", kSmall, noise);
  Harness harness("clconvert video-direction=auto");
  check_same(filter(harness, input), input);
  gst_harness_push_event(harness.get(),
                         gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", nullptr)));
  check_same(filter(harness, input), filter("clconvert video-direction=90r", input));
}

TEST(the_size_follows_properties_while_playing) {
  const Picture input("RGBA", kSmall, noise);
  Harness harness("clconvert name=convert");
  check_same(filter(harness, input), input);
  set_property(harness.element("convert"), "left", "7");
  check_same(filter(harness, input), filter("clconvert left=7", input));
  set_property(harness.element("convert"), "video-direction", "90l");
  check_same(filter(harness, input), filter("videoflip video-direction=90l", filter("clconvert left=7", input)));
}

TEST(borders_keep_the_proportions) {
  const std::string square_pixels = ",pixel-aspect-ratio=1/1";
  const Picture rgb("RGBx", {40, 20}, noise), yuv("NV12", {40, 20}, noise);
  check_same(filter(into("width=40,height=33" + square_pixels, "clconvert border-color=0xff102030"), rgb),
             moved(rgb, {40, 33}, [](int x, int y) { return std::pair(x, y - 6); }, {0x10, 0x20, 0x30}));
  check_same(filter(into("width=62,height=20" + square_pixels), yuv),
             moved(yuv, {62, 20}, [](int x, int y) { return std::pair(x - 10, y); }, {16, 128, 128}));
  check_same(filter(into("width=30,height=40" + square_pixels, "clconvert video-direction=ul-lr"), rgb),
             moved(rgb, {30, 40}, [](int x, int y) { return std::pair(y, x - 5); }, {0, 0, 0}));
  check_close(filter(into("width=40,height=33" + square_pixels, kStretch), rgb),
              exactly_scaled(rgb, {40, 33}, kKernels[0]), kRounding);
}

TEST(a_border_has_its_colour_around_a_grey_picture) {
  const Picture output =
      filter(into("format=RGBx,width=20,height=40,pixel-aspect-ratio=1/1", "clconvert border-color=0xffff0000"),
             flat("GRAY8", {20, 20}, 99));
  check_same(output, moved(flat("RGBx", {20, 20}, 99), {20, 40}, [](int x, int y) { return std::pair(x, y - 10); },
                           {255, 0, 0}));
}

// Of a frame too large for a Picture to be quick.
Bytes test_card_through(const std::string& chain, Size size) {
  Pipeline pipeline(join("videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,", sized(size), " ! ", chain,
                         " ! fakesink name=sink"));
  const Buffers& buffers = pipeline.collect("sink");
  CHECK(pipeline.run().errors.empty());
  return bytes_of(buffers.at(0).get());
}

// A CPU writes these past its caches, which needs aligned addresses.
TEST(frames_above_24_mib) {
  const auto check_agree = [](const std::string& ours, const std::string& other, Size size) {
    CHECK(test_card_through(ours, size) == test_card_through(other, size), ours);
  };
  constexpr Size kAligned = {2560, 2560}, kUnaligned = {3076, 2736};
  for (const auto& [direction, size] : {std::pair{"90r", kAligned}, {"horiz", kAligned}, {"vert", kUnaligned}})
    check_agree(join("clconvert video-direction=", direction), join("videoflip video-direction=", direction), size);
  for (const char* caps : {"format=BGRA", "format=BGR"})
    check_agree(into(caps), into(caps, "videoconvert"), kUnaligned);
  const std::string scale = into(sized(kAligned)), to_bgr = into("format=BGR");
  check_agree(join(scale, " ! ", to_bgr), join(to_bgr, " ! ", scale), {300, 300});
}

TEST(scales_and_converts_as_videoconvertscale_on_smooth_pictures) {
  for (const auto& [from, to] : {std::pair{"RGBx", "NV12"}, {"NV12", "RGBx"}, {"YUY2", "NV12"}, {"RGBA", "RGBA"}}) {
    for (const Size size : {Size{120, 90}, {480, 360}}) {
      const Case label(from, " to ", to, ' ', size);
      const Picture input(from, {320, 240}, waves);
      const std::string caps = join("format=", to, ',', sized(size));
      // It has 6-bit weights and 8-bit matrices, and rounds down.
      check_close(filter(into(caps), input), filter(into(caps, stock_converter(input, to)), input), 4);
    }
  }
}

}  // namespace
}  // namespace gstcl::test
