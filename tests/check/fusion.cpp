// Fusion saves launches and changes no byte.
#include "tests/check/support/cl_calls.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

// Enough to outweigh the launches that warm programs up.
constexpr int kManyFrames = 30;

struct Run {
  std::vector<Picture> pictures;
  int launches;
};

template <class Frame>
Run run(const std::string& chain, const std::vector<Frame>& frames, bool fused) {
  const ScopedEnv fusion("GST_CL_FUSION", fused ? "1" : "0");
  const Calls before = calls_so_far();
  std::vector<Picture> pictures = filter_each(chain, frames);
  return {std::move(pictures), (calls_so_far() - before)[Call::launch]};
}

// Returns the launches that fusion saved.
template <class Frame>
int check_same_bytes(const std::string& chain, const std::vector<Frame>& frames) {
  const Case label(chain);
  const Run fused = run(chain, frames, true), unfused = run(chain, frames, false);
  for (size_t index = 0; index < frames.size(); ++index) {
    const Case frame(frames[index].caps());
    check_same(fused.pictures[index], unfused.pictures[index]);
  }
  return unfused.launches - fused.launches;
}

template <class Frame>
std::vector<Frame> frames_of_every_size(const std::string& format) {
  std::vector<Frame> frames;
  for (const Size size : kSizes) {
    if (std::is_same_v<Frame, Mosaic> && size.width < 2) continue;
    for (const Pattern pattern : kPatterns) frames.emplace_back(format, size, pattern);
  }
  return frames;
}

template <class Frame>
void check_fewer_launches(const std::string& chain, const Frame& frame) {
  const int saved = check_same_bytes(chain, std::vector(kManyFrames, frame));
  CHECK(saved > kManyFrames / 2, chain, " saved ", saved);
}

void check_pair(const std::string& first, const std::string& second) {
  const std::string chain = first + " ! " + second;
  for (const char* format : kFormats) {
    check_same_bytes(chain, frames_of_every_size<Picture>(format));
    check_fewer_launches(chain, Picture(format, kSmall, scene));
  }
}

const std::string kFixedTone = "clautogamma mode=fixed";

TEST(demosaic_into_tone) {
  for (const char* format : kFormats) {
    const std::string chain = join(kDemosaic, " ! ", kTone, " ! ", only_format(format));
    check_same_bytes(chain, frames_of_every_size<Mosaic>("rggb"));
    check_fewer_launches(chain, Mosaic("rggb", kSmall, scene));
  }
}

TEST(demosaic_into_tone_with_other_settings) {
  for (const char* input : {"rggb", "gbrg", "bggr12le"}) {
    for (const char* tone : {"linked=false", "sample-step=3", "mode=srgb", "smoothing=0.5"}) {
      check_same_bytes(join("clbayer2rgb method=malvar ! clautogamma ", tone, " ! ", only_format("RGBx")),
                       frames_of_every_size<Mosaic>(input));
    }
  }
}

TEST(remap_into_blur) { check_pair(kRemap, kBlur); }

TEST(tone_into_blur) { check_pair(kTone, kBlur); }

TEST(remap_into_fixed_tone) {
  check_pair(kRemap, kFixedTone);
  check_fewer_launches(kRemap + " ! clautogamma mode=srgb", Picture("RGBx", kSmall, scene));
}

TEST(deep_and_yuv_chains) {
  for (const char* format : kDeepAndYuvFormats) {
    check_same_bytes(join(kTone, " ! ", kBlur), frames_of_every_size<Picture>(format));
    check_same_bytes(join(kRemap, " ! ", kFixedTone), frames_of_every_size<Picture>(format));
    check_same_bytes(join("clbayer2rgb ! ", kTone, " ! ", kRemap, " ! ", kBlur, " ! ", only_format(format)),
                     frames_of_every_size<Mosaic>("bggr12le"));
  }
}

TEST(a_corrected_or_directional_demosaic_into_tone) {
  for (const char* settings :
       {"black-level=200 gains=<1.8,1.0,1.4> color-matrix=<1.5,-0.3,-0.2,-0.2,1.4,-0.2,0,-0.5,1.5>",
        "auto-white-balance=true defect-threshold=0.05", "method=directional"}) {
    check_same_bytes(join("clbayer2rgb ", settings, " ! ", kTone), frames_of_every_size<Mosaic>("bggr12le"));
  }
}

TEST(a_last_conversion_to_nv12_costs_no_launch) {
  for (const auto& [input, format] : {std::pair{"rggb", "RGBx"}, {"bggr12le", "RGBA64_LE"}}) {
    const std::string chain = join(kDemosaic, " ! ", kTone, " ! ", kRemap, " ! ", kBlur, " ! ", only_format(format));
    const std::string converted = chain + " ! clconvert ! " + only_format("NV12");
    check_same_bytes(converted, frames_of_every_size<Mosaic>(input));
    const std::vector<Mosaic> frames = footage(kManyFrames, input);
    const int added = run(converted, frames, true).launches - run(chain, frames, true).launches;
    CHECK(added < kManyFrames / 2, input, " took ", added, " more launches");
  }
}

TEST(into_blurs_of_every_size_and_border) {
  const std::vector<Picture> frames = {{"RGBx", {1, 1}, noise}, {"RGBx", {3, 5}, noise}, {"RGBx", {200, 70}, noise}};
  for (const std::string& first : {kRemap, kTone}) {
    for (const char* blur : {"ksize=1", "ksize=3", "ksize=9", "sigma=3", "ksize=5 sharpen=1", "ksize=5 border=constant",
                             "ksize=5 border=replicate", "ksize=5 border=reflect", "ksize=5 border=wrap"}) {
      check_same_bytes(join(first, " ! clgaussian ", blur), frames);
    }
  }
}

TEST(longer_chains) {
  const std::vector<Mosaic> frames = frames_of_every_size<Mosaic>("rggb");
  for (const std::string& middle :
       {join(kTone, " ! ", kBlur), join(kRemap, " ! ", kFixedTone, " ! ", kBlur), join(kRemap, " ! ", kTone),
        join(kBlur, " ! ", kBlur), join(kTone, " ! ", kTone), join(kRemap, " ! clremap ! ", kBlur)}) {
    check_same_bytes(join(kDemosaic, " ! ", middle, " ! ", only_format("RGBx")), frames);
  }
}

TEST(the_camera_chain_fuses_through_queues) {
  for (const char* link : {" ! ", " ! queue ! "})
    check_fewer_launches(camera_chain(link), Mosaic("rggb", kSmall, scene));
}

TEST(waiting_frames_keep_the_settings_that_they_were_given) {
  const std::vector<Picture> frames(12, Picture("RGBx", kSmall, scene));
  // The queue holds every frame back until the stream ends, and the gamma changes with each.
  Pipeline pipeline(join("appsrc name=source ! ", kFixedTone, " name=tone ! queue min-threshold-buffers=100 ! ", kBlur,
                         " ! fakesink name=sink"));
  GstElement* tone = pipeline.element("tone");
  int frames_seen = 0;
  pipeline.probe("tone", [&](GstBuffer*) { g_object_set(tone, "gamma", 1 + 0.25 * frames_seen++, nullptr); });
  const Buffers& output = pipeline.collect("sink");
  feed(pipeline, frames);
  pipeline.run().check_clean();

  std::vector<Picture> toned;
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    toned.push_back(filter(join(kFixedTone, " gamma=", 1 + 0.25 * frame), frames[frame]));
  }
  check_frames(output, filter_each(kBlur, toned));
}

TEST(one_launch_takes_both_chroma_planes_if_they_are_treated_alike) {
  const Picture input("I420", kSmall, noise);
  for (const auto& [chain, launches] : {std::pair{kRemap, 2},
                                        {kBlur, 2},
                                        {join(kRemap, " ! ", kBlur), 2},
                                        {join(kRemap, " border-color=0xffff0000"), 3}}) {
    const Case label(chain);
    Harness harness(chain);
    filter(harness, input);
    const Calls before = calls_so_far();
    filter(harness, input);
    CHECK_EQ((calls_so_far() - before)[Call::launch], launches);
  }
}

}  // namespace
}  // namespace gstcl::test
