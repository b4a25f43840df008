// The few CUDA and NPP functions that the peer calls, bound at run time, so that the benchmark builds anywhere.
// The declarations follow the headers of CUDA 13.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "gst/base/error.h"

namespace gstcl::npp {

struct Size {
  int width, height;
};
struct Point {
  int x, y;
};
struct Rect {
  int x, y, width, height;
};
struct StreamContext {
  void* stream;
  int device, multiprocessors, threads_per_multiprocessor, threads_per_block;
  size_t shared_bytes_per_block;
  int major, minor;
  unsigned stream_flags, reserved;
};

enum Attribute {
  kThreadsPerBlock = 1,
  kSharedBytesPerBlock = 8,
  kMultiprocessors = 16,
  kThreadsPerMultiprocessor = 39,
  kMajor = 75,
  kMinor = 76,
};
constexpr int kCopyByAddress = 4;
constexpr int kBayerRggb = 1;
constexpr int kInterpolationUndefined = 0, kInterpolationLinear = 2;
constexpr int kMask3x3 = 200, kMask5x5 = 201;
constexpr int kSobel = 0, kNormL1 = 1, kLessOrEqual = 1;
constexpr int kBorderReplicate = 2;

// Loads these of CUDA's libraries for good. Throws if one is missing.
class Libraries {
 public:
  Libraries(const std::string& directory, const std::vector<const char*>& names);
  void* find(const std::string& name) const;

 private:
  std::vector<void*> handles_;
};

// Throws unless the call returns 0.
template <class... Arguments>
class Function {
 public:
  Function(const Libraries& libraries, const std::string& name)
      : name_(name), address_(reinterpret_cast<int (*)(Arguments...)>(libraries.find(name))) {}

  auto unchecked() const { return address_; }
  void operator()(Arguments... arguments) const {
    if (const int status = address_(arguments...)) throw std::runtime_error(join(name_, " returned ", status));
  }

 private:
  std::string name_;
  int (*address_)(Arguments...);
};

struct Api {
  using In = const uint8_t*;
  using Out = uint8_t*;

  // nppc comes before those that need it, which the loader may not find by itself.
  explicit Api(const std::string& directory)
      : libraries(directory, {"cudart", "nppc", "nppicc", "nppist", "nppig", "nppif"}) {}

  StreamContext context_of(void* stream) const;

  Libraries libraries;
  Function<int*, int, int> get_attribute{libraries, "cudaDeviceGetAttribute"};
  Function<void**, size_t> allocate{libraries, "cudaMalloc"}, allocate_pinned{libraries, "cudaMallocHost"};
  Function<void*> free{libraries, "cudaFree"}, free_pinned{libraries, "cudaFreeHost"};
  Function<void*, const void*, size_t, int, void*> copy_async{libraries, "cudaMemcpyAsync"};
  Function<void**> create_stream{libraries, "cudaStreamCreate"};
  Function<void*> destroy_stream{libraries, "cudaStreamDestroy"}, finish_stream{libraries, "cudaStreamSynchronize"};
  Function<> finish{libraries, "cudaDeviceSynchronize"};

  Function<In, int, Size, Rect, Out, int, int, int, uint8_t, StreamContext> demosaic{libraries,
                                                                                     "nppiCFAToRGBA_8u_C1AC4R_Ctx"};
  Function<Size, int*, size_t*, StreamContext> histogram_scratch_size{libraries,
                                                                      "nppiHistogramEvenGetBufferSize_8u_AC4R_Ctx"};
  Function<In, int, Size, int**, int*, int*, int*, Out, StreamContext> histogram{libraries,
                                                                                 "nppiHistogramEven_8u_AC4R_Ctx"};
  Function<In, int, Out, int, Size, In*, int, StreamContext> look_up{libraries, "nppiLUTPalette_8u_C4R_Ctx"};
  Function<In, Size, int, Rect, const float*, int, const float*, int, Out, int, Size, int, StreamContext> remap{
      libraries, "nppiRemap_8u_C4R_Ctx"};
  Function<In, int, Size, Point, Out, int, Size, int, int, StreamContext> gaussian{libraries,
                                                                                   "nppiFilterGaussBorder_8u_C4R_Ctx"};

  // The same for 16-bit samples.
  decltype(histogram_scratch_size) deep_histogram_scratch_size{libraries,
                                                               "nppiHistogramEvenGetBufferSize_16u_AC4R_Ctx"};
  decltype(histogram) deep_histogram{libraries, "nppiHistogramEven_16u_AC4R_Ctx"};
  decltype(look_up) deep_look_up{libraries, "nppiLUTPalette_16u_C4R_Ctx"};
  decltype(remap) deep_remap{libraries, "nppiRemap_16u_C4R_Ctx"};
  decltype(gaussian) deep_gaussian{libraries, "nppiFilterGaussBorder_16u_C4R_Ctx"};
  Function<In, int, Size, Rect, Out, int, int, int, uint16_t, StreamContext> deep_demosaic{
      libraries, "nppiCFAToRGBA_16u_C1AC4R_Ctx"};
};

}  // namespace gstcl::npp
