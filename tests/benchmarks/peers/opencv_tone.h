// clautogamma on OpenCV.
#pragma once

#include <opencv2/imgproc.hpp>

#include "tests/benchmarks/peers/tone_curve.h"

namespace gstcl {

// `Image` is cv::Mat or cv::UMat. Nothing is allocated after the first frame.
template <class Image>
class OpenCvTone {
 public:
  static constexpr int kDeepBins = 4096;

  // 16-bit samples have 12 bits that count, and this many below those.
  explicit OpenCvTone(int low_bits) : low_bits_(low_bits) {}

  void find_curve(const Image& in) {
    // Only the one-channel histogram has an OpenCL path.
    constexpr bool kSplit = std::is_same_v<Image, cv::UMat>;
    if (kSplit) cv::split(in, planes_);
    const int bins = in.depth() == CV_16U ? kDeepBins : 256, end = in.depth() == CV_16U ? bins << low_bits_ : bins;
    Histograms counts;
    for (int channel = 0; channel < 3; ++channel) {
      if (channel < in.channels()) {
        cv::calcHist(std::vector<Image>{kSplit ? planes_[channel] : in}, {kSplit ? 0 : channel}, cv::noArray(), counts_,
                     {bins}, {0, static_cast<float>(end)});
      }
      counts_.copyTo(counts[channel]);
    }
    curve = tone_curve(counts);
  }

  void apply_curve(const Image& in, cv::OutputArray out) {
    if (in.depth() == CV_16U) return look_up_deep(cv::_InputArray(in).getMat(), out);
    curve.copyTo(table_);
    cv::LUT(in, table_, out);
  }

  cv::Mat curve;

 private:
  // cv::LUT takes 16 bits only in the newest releases.
  void look_up_deep(const cv::Mat& in, cv::OutputArray out) const {
    out.create(in.size(), in.type());
    cv::Mat result = out.getMat();
    const auto entry = [entries = curve.ptr<ushort>(), shift = low_bits_](ushort sample) {
      return entries[sample >> shift & (kDeepBins - 1)];
    };
    cv::parallel_for_({0, in.rows}, [&](const cv::Range& rows) {
      for (int y = rows.start; y < rows.end; ++y)
        std::transform(in.ptr<ushort>(y), in.ptr<ushort>(y) + in.cols * in.channels(), result.ptr<ushort>(y), entry);
    });
  }

  int low_bits_;
  std::vector<Image> planes_;
  Image counts_, table_;
};

}  // namespace gstcl
