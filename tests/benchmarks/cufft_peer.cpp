#include "tests/benchmarks/cufft_peer.h"

#include "tests/benchmarks/npp_memory.h"
#include "tests/benchmarks/vision_opencv.h"

namespace gstcl::vision {

NppResult cufft_resident(const npp::Api& api, const std::string& directory, const std::vector<cv::Mat>& frames,
                         double seconds) {
  constexpr int kRealToComplex = 0x2a;
  const npp::Libraries library(directory, {"cufft"});
  const npp::Function<int*, int, int, int> make_plan(library, "cufftPlan2d");
  const npp::Function<int, void*, void*> transform(library, "cufftExecR2C");
  const npp::Function<int> destroy_plan(library, "cufftDestroy");

  // A quarter of them fill as many bytes.
  std::vector<cv::Mat> floats((frames.size() + 3) / 4);
  for (size_t i = 0; i < floats.size(); ++i) frames[i].convertTo(floats[i], CV_32F);
  const std::vector<DeviceMemory> inputs = upload(api, floats);
  const cv::Size size = frames.front().size(), half(size.width / 2 + 1, size.height);
  const DeviceMemory output = allocate(api, half.area() * sizeof(cv::Vec2f));

  int plan = 0;
  make_plan(&plan, size.height, size.width, kRealToComplex);
  const auto run = [&](size_t turn) { transform(plan, inputs[turn % inputs.size()].get(), output.get()); };
  NppResult result{npp_ms(api, seconds, run), {}};
  run(0);
  SpectrumPainter().paint(download(api, output.get(), half, CV_32FC2), size, result.output);
  destroy_plan(plan);
  return result;
}

}  // namespace gstcl::vision
