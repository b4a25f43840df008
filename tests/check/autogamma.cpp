#include <algorithm>
#include <cmath>

#include "tests/check/support/cl_calls.h"
#include "tests/check/support/exact_tone.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

void check_tone(Harness& harness, const Tone& tone, const Picture& input) {
  const Case label(tone.element(), ' ', input.format(), ' ', input.size());
  const Picture output = filter(harness, input);
  check_close(output, exact(tone, input), 1);
  for (size_t plane = input.colour_planes(); plane < input.planes.size(); ++plane) {
    CHECK(output.planes[plane].samples == input.planes[plane].samples, "alpha or chroma has changed");
  }
}

void check_exposures(const Tone& tone, const std::vector<const char*>& formats = {"RGBx", "GRAY8"}) {
  Harness harness(tone.element());
  for (const char* format : formats) {
    int index = 0;
    for (const Picture& input : exposures(format)) {
      const Case label("exposure ", index++);
      check_tone(harness, tone, input);
    }
  }
}

void check_every_size(const char* format) {
  for (const Tone& tone : {Tone{}, Tone{.linked = false}}) {
    Harness harness(tone.element());
    for (const Size size : kSizes) {
      for (const Pattern pattern : kPatterns) check_tone(harness, tone, Picture(format, size, pattern));
    }
  }
}

TEST(is_exact_in_every_format_and_size) { std::ranges::for_each(kFormats, check_every_size); }

TEST(is_exact_in_sixteen_bits_at_every_size) { std::ranges::for_each(kDeepFormats, check_every_size); }

TEST(is_exact_in_yuv_at_every_size) { std::ranges::for_each(kYuvFormats, check_every_size); }

TEST(every_mode_is_exact_in_sixteen_bits) {
  for (const char* mode : kToneModes) check_exposures({.mode = mode}, {"RGBA64_LE", "GRAY16_LE"});
}

TEST(every_mode_is_exact_in_yuv) {
  for (const char* mode : kToneModes) check_exposures({.mode = mode}, {"NV12"});
}

TEST(chroma_needs_no_launch_of_its_own) {
  for (const char* format : kYuvFormats) {
    Harness harness("clautogamma");
    check_tone(harness, {}, Picture(format, kSmall, noise));
    const Calls before = calls_so_far();
    check_tone(harness, {}, Picture(format, kSmall, scene));
    CHECK_EQ((calls_so_far() - before)[Call::launch], 2);
  }
}

TEST(chroma_survives_fusion) {
  for (const char* format : kYuvFormats) {
    const Picture input(format, kSmall, noise);
    check_same(filter(join(kTone, " ! ", kBlur), input), filter(kBlur, filter(kTone, input)));
    const std::string fixed = kTone + " mode=fixed";
    check_same(filter(join(kRemap, " ! ", fixed), input), filter(fixed, filter(kRemap, input)));
  }
}

TEST(follows_the_stated_luma_range) {
  Harness harness("clautogamma");
  for (const char* colorimetry : {"colorimetry=(string)1:4:5:1", "colorimetry=bt709"}) {
    const Case label(colorimetry);
    for (const Picture& input : exposures("NV12")) check_tone(harness, {}, stating(input, colorimetry));
  }
}

TEST(sample_step_holds_in_deep_and_yuv_formats) {
  const Tone tone = {.sample_step = 3};
  Harness harness(tone.element());
  for (const char* format : kDeepAndYuvFormats) check_tone(harness, tone, Picture(format, kSmall, noise));
}

TEST(defaults_are_those_documented) {
  Harness harness("clautogamma");
  for (const Picture& input : exposures("RGBx")) check_tone(harness, {}, input);
  harness.end_stream();
  CHECK(harness.messages().from_elements.empty());
}

TEST(every_mode_is_exact) {
  for (const char* mode : kToneModes) {
    check_exposures({.mode = mode});
    check_exposures({.mode = mode, .linked = false});
  }
}

TEST(every_number_is_honoured) {
  for (const double gamma : {0.4, 1.0, 5.0}) check_exposures({.mode = "fixed", .gamma = gamma});
  for (const double percentile : {0.0, 0.1, 20.0, 49.0}) check_exposures({.percentile = percentile});
  for (const double margin : {0.0, 7.5, 255.0}) check_exposures({.margin = margin});
  for (const double max_gain : {1.0, 1.3, 10.0}) check_exposures({.margin = 255, .max_gain = max_gain});
  for (const double target : {0.18, 0.8}) check_exposures({.target = target});
  for (const double max_gamma : {1.0, 1.2, 5.0}) check_exposures({.max_gamma = max_gamma});
}

TEST(sample_step_reads_every_nth_row_and_column) {
  for (const int step : {2, 3, 7, 64}) {
    const Tone tone = {.sample_step = step};
    Harness harness(tone.element());
    for (const char* format : kPixelLayouts) {
      for (const Size size : {Size{3, 5}, kSmall, Size{641, 203}}) {
        // What lies between the samples is much brighter, and must not count.
        Picture input(format, size, scene);
        for (Plane& plane : input.planes) {
          plane.fill(
              [&](int x, int y) { return x % step == 0 && y % step == 0 ? plane.at(x, y) : 255 - plane.at(x, y) / 4; });
        }
        check_tone(harness, tone, transformed(input, 1, 0));
      }
    }
  }
}

TEST(counts_more_equal_samples_than_sixteen_bits_hold) {
  Harness harness("clautogamma");
  for (const auto& [format, unit] : {std::pair{"RGBx", 1}, {"RGBA64_LE", 257}}) {
    Picture input = flat(format, {1280, 720}, 40 * unit);
    for (Plane& plane : input.planes) std::fill_n(plane.samples.begin(), 1280 * 40, 130 * unit);
    check_tone(harness, {}, input);
  }
}

TEST(linked_keeps_greys_grey) {
  Picture input("RGBx", kSmall, scene);
  for (Plane& plane : input.planes) {
    for (int x = 0; x < kSmall.width; ++x) plane.at(x, 0) = 3 * x;
  }
  const Picture output = filter("clautogamma", input);
  for (int x = 0; x < kSmall.width; ++x) {
    for (const Plane& plane : output.planes) CHECK_EQ(plane.at(x, 0), output.planes[0].at(x, 0));
  }
}

void check_smoothing(const char* format) {
  const Case format_label(format);
  constexpr double kPast = 0.75;
  Harness harness(join("clautogamma smoothing=", kPast));
  const Picture dim(format, kSmall, scene), bright = transformed(dim, -1, 255);
  check_tone(harness, {}, dim);
  const Picture by_old_curve = Curve({}, dim).apply(bright), by_new_curve = exact({}, bright);
  for (int frame = 1; frame <= 20; ++frame) {
    const Case label("frame ", frame);
    const double past = std::pow(kPast, frame);
    Picture blend = bright;
    for (size_t channel = 0; channel < blend.planes.size(); ++channel) {
      blend.planes[channel].fill([&](int x, int y) {
        return std::lerp(by_new_curve.planes[channel].at(x, y), by_old_curve.planes[channel].at(x, y), past);
      });
    }
    check_close(filter(harness, bright), blend, 1);
  }
}

TEST(smoothing_blends_in_the_past_curve) {
  for (const char* format : {"RGBx", "RGBA64_LE", "NV12"}) check_smoothing(format);
}

TEST(smoothing_is_forgotten_on_flush_and_new_caps) {
  Harness harness("clautogamma smoothing=0.9");
  const Picture dim("RGBx", kSmall, scene);
  check_tone(harness, {}, dim);
  harness.flush();
  check_tone(harness, {}, transformed(dim, -1, 255));
  check_tone(harness, {}, Picture("RGBx", {40, 30}, scene));
}

TEST(properties_change_while_playing) {
  Harness harness("clautogamma name=tone");
  const Picture input("RGBx", kSmall, scene);
  Tone tone;
  const auto change = [&](const char* property, const char* value) {
    set_property(harness.element("tone"), property, value);
    check_tone(harness, tone, input);
  };
  change("mode", "both");
  tone.target = 0.3;
  change("target", "0.3");
  tone.linked = false;
  change("linked", "false");
  tone.mode = "fixed";
  change("mode", "fixed");
  tone.gamma = 0.7;
  change("gamma", "0.7");
  tone.mode = "stretch";
  change("mode", "stretch");
  harness.messages().check_clean();
}

}  // namespace
}  // namespace gstcl::test
