// aravissrc with Aravis' fake camera, which exists only inside this process and sends 8 bits.
#include <dlfcn.h>
#include <sched.h>

#include <cerrno>

#include "tests/check/support/demosaic.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

constexpr int kFrames = 8;
// Aravis sends unpadded rows, which aravissrc copies to a multiple of 4 bytes unless they are one already.
constexpr Size kCameraSizes[] = {{64, 36}, {66, 36}};

// Aravis looks for cameras by broadcast, which must reach no real network.
void leave_only_the_fake_camera() {
  CHECK(unshare(CLONE_NEWNET) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0,
        "this test needs a network namespace of its own: ", g_strerror(errno));
  // Loaded by name, so that the other suites build without Aravis.
  void* aravis = dlopen("libaravis-0.8.so.0", RTLD_NOW);
  CHECK(aravis, dlerror());
  const auto function = [&](const char* name) { return reinterpret_cast<void (*)(const char*)>(dlsym(aravis, name)); };
  for (const char* real : {"GigEVision", "USB3Vision"}) function("arv_disable_interface")(real);
  function("arv_enable_interface")("Fake");
}

struct Capture {
  std::vector<Plane> sent;
  std::vector<Picture> received;
};

Capture capture(const std::string& format, Size size, const std::string& chain) {
  Pipeline pipeline(join("aravissrc camera-name=Fake_1 num-buffers=", kFrames, " ! ", format, ",width=", size.width,
                         ",height=", size.height, ",framerate=25/1 ! identity name=camera ! ", chain,
                         " ! fakesink name=sink"));
  // Copied at once, since the camera writes over its buffers.
  std::vector<Bytes> frames;
  pipeline.probe("camera", [&](GstBuffer* buffer) { frames.push_back(bytes_of(buffer)); });
  const Buffers& output = pipeline.collect("sink");
  pipeline.play().check_clean();
  const Owned<GstCaps> caps = caps_into(pipeline.element("sink"));
  CHECK_EQ(frames.size(), kFrames);
  CHECK_EQ(output.size(), kFrames);

  Capture capture;
  for (int frame = 0; frame < kFrames; ++frame) {
    capture.sent.emplace_back(size).fill(
        [&](int x, int y) { return frames[frame].at(y * GST_ROUND_UP_4(size.width) + x); });
    capture.received.push_back(unpack(output[frame].get(), caps.get()));
  }
  CHECK(capture.sent.front().samples != capture.sent.back().samples, "the camera's picture stands still");
  return capture;
}

TEST(a_bayer_camera_is_demosaiced) {
  leave_only_the_fake_camera();
  for (const Size size : kCameraSizes) {
    const Case label(size);
    const Capture frames = capture("video/x-bayer,format=rggb", size, demosaic_to("RGBx", kMalvar.name));
    for (int frame = 0; frame < kFrames; ++frame) {
      Mosaic mosaic("rggb", size, white);
      mosaic.plane = frames.sent[frame];
      check_demosaic(frames.received[frame], kMalvar, mosaic);
    }
  }
}

TEST(a_mono_camera_is_filtered) {
  leave_only_the_fake_camera();
  for (const Size size : kCameraSizes) {
    const Case label(size);
    const Capture frames = capture("video/x-raw,format=GRAY8", size, kBlur);
    for (int frame = 0; frame < kFrames; ++frame) {
      Picture picture("GRAY8", size);
      picture.planes[0] = frames.sent[frame];
      check_same(frames.received[frame], filter(kBlur, picture));
    }
  }
}

}  // namespace
}  // namespace gstcl::test
