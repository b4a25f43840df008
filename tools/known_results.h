// What `gst-cl-info --check` runs, and the right answers.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace gstcl::info {

using Frame = std::vector<uint8_t>;

// No row is padded, and neither side is a whole number of any kernel's tiles.
inline constexpr int kWidth = 648, kHeight = 486;

// Made here with integers, so it is the same with every version of GStreamer.
struct Input {
  [[nodiscard]] std::string caps() const;
  [[nodiscard]] Frame frame() const;

  const char* format;
  int channels;
  uint8_t (*sample)(int x, int y, int channel);
};

// Says how `output` is wrong, or nothing if it is right.
using Judge = std::function<std::string(const Frame& input, const Frame& output)>;

struct KnownResult {
  std::string name;  // an element's, or kCameraChain
  Input input;
  std::string line;
  Judge judge;
};

inline constexpr const char* kCameraChain = "camera-chain";

const std::vector<KnownResult>& known_results();
const KnownResult& known_result(const std::string& name);

}  // namespace gstcl::info
