// Pins the chain's output, so that passing on two devices proves that they give the same bytes.
// The sums say nothing about being right: after a change to the arithmetic that the other suites accept, update them.
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

struct Pinned {
  const char *input, *demosaic, *tone, *lens, *blur, *output, *sha256;
};

constexpr Pinned kPinned[] = {
    {"rggb", "method=bilinear", "", "distortion=<0.2,0.05,0.004,-0.003>", "ksize=5 sigma=1.5", "RGBx",
     "589757b9f55579b58ffa783e7353916569e94ea6d9a778ee81a9f4f84dadf697"},
    {"bggr12le", "method=malvar", "linked=false smoothing=0.5", "model=fisheye distortion=<-0.04,0.01,0,0>",
     "sigma=3 sharpen=0.5", "RGBx", "4dd32f364b05eaed38ae44635dc39adc117d20f72f5e9ae0ca40eebd29c4b414"},
    {"rggb", "method=bilinear", "mode=srgb", "distortion=<-0.28,0.09,0,0>", "ksize=5 sigma=1.5", "GRAY8",
     "6933d72e6cf0662307380cd3f608ff6624a4ff6d5ed3691e67c83f564b7c22cd"},
    {"rggb12m",
     "method=directional black-level=64 auto-white-balance=true defect-threshold=0.1 "
     "color-matrix=<1.5,-0.3,-0.2,-0.2,1.4,-0.2,0,-0.5,1.5>",
     "", "distortion=<-0.28,0.09,0,0>", "ksize=5 sigma=1.5", "RGBA64_LE",
     "fbbf9652f1d05d0153afeb1b6b2a8cc13ce57dd29dc035b1ec53f7ff5875b0c3"},
    {"bggr12le", "black-level=256 gains=<1.8,1.0,1.4>", "", "distortion=<-0.28,0.09,0,0>",
     "ksize=5 sigma=1.5 ! clconvert", "NV12,colorimetry=bt709,chroma-site=mpeg2",
     "d27a5f74ef2657fbf20137e13fd625006ed51e3bc597f80c4297a7ec563dce85"},
};

TEST(the_chain_gives_the_pinned_bytes) {
  std::string changed;
  for (const Pinned& pinned : kPinned) {
    Harness harness(join("clbayer2rgb ", pinned.demosaic, " ! clautogamma ", pinned.tone,
                         " ! clremap camera-matrix=<500,0,322,0,505,99,0,0,1> ", pinned.lens, " ! clgaussian ",
                         pinned.blur, " ! ", only_format(pinned.output)));
    Bytes output;
    for (const Pattern pattern : kPatterns) {
      const Bytes frame = bytes_of(pack(filter(harness, Mosaic(pinned.input, {641, 203}, pattern)), {}).get());
      output.insert(output.end(), frame.begin(), frame.end());
    }
    const Owned<gchar> sum(g_compute_checksum_for_data(G_CHECKSUM_SHA256, output.data(), output.size()));
    if (std::string(sum.get()) != pinned.sha256) changed += join(pinned.sha256, " is now ", sum.get(), "; ");
  }
  CHECK(changed.empty(), changed);
}

}  // namespace
}  // namespace gstcl::test
