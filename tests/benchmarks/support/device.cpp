#include "tests/benchmarks/support/device.h"

#include <opencv2/core.hpp>

#include "common/timing.h"

namespace gstcl {
namespace {

constexpr const char* kKernels = R"(
  kernel void fill(global uint4* to) { to[get_global_id(0)] = (uint4)((uint)get_global_id(0) * 0x9E3779B9u); }
  kernel void copy(global const uint4* from, global uint4* to) { to[get_global_id(0)] = from[get_global_id(0)]; })";
constexpr size_t kBytesPerItem = 16;
constexpr size_t kWorkGroup = 256;

double ms_each(const cl::CommandQueue& queue, double seconds, const std::function<void()>& enqueue) {
  return ms_per_frame(seconds, [&](int count) {
    for (int i = 0; i < count; ++i) enqueue();
    queue.finish();
  });
}

// One direction of the link.
class Transfer {
 public:
  Transfer(const cl::Context& context, size_t bytes, bool pinned) : queue_(context), bytes_(bytes) {
    if (bytes == 0) return;
    device_ = cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
    if (pinned) {
      pinned_ = cl::Buffer(context, CL_MEM_ALLOC_HOST_PTR, bytes);
      host_ =
          cv::Mat(1, bytes, CV_8UC1, queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
    }
    host_.create(1, bytes, CV_8UC1);
    cv::randu(host_, 0, 256);
    upload();
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    if (pinned_()) clEnqueueUnmapMemObject(queue_(), pinned_(), host_.data, 0, nullptr, nullptr);
    clFinish(queue_());
  }

  void upload() const {
    if (bytes_ > 0) queue_.enqueueWriteBuffer(device_, CL_FALSE, 0, bytes_, host_.data);
    queue_.flush();
  }
  void download() const {
    if (bytes_ > 0) queue_.enqueueReadBuffer(device_, CL_FALSE, 0, bytes_, host_.data);
    queue_.flush();
  }
  void finish() const { queue_.finish(); }

 private:
  cl::CommandQueue queue_;
  size_t bytes_;
  cl::Buffer device_, pinned_;
  cv::Mat host_;
};

}  // namespace

cl::Device device_named(const std::string& name) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      if (!name.empty() && device.getInfo<CL_DEVICE_NAME>().find(name) != std::string::npos) return device;
    }
  }
  throw std::runtime_error("No OpenCL device is named '" + name + "'");
}

DeviceCopy::DeviceCopy(const cl::Context& context, size_t bytes, cl_command_queue_properties properties)
    : queue(context, properties),
      from(context, CL_MEM_READ_WRITE, bytes),
      to(context, CL_MEM_READ_WRITE, bytes),
      items_(bytes / kBytesPerItem) {
  const cl::Program program(context, kKernels);
  program.build("-cl-std=CL1.1");
  cl::Kernel fill(program, "fill");
  fill.setArg(0, from);
  queue.enqueueNDRangeKernel(fill, cl::NullRange, items_, kWorkGroup);
  kernel_ = cl::Kernel(program, "copy");
  kernel_.setArg(0, from);
  kernel_.setArg(1, to);
}

void DeviceCopy::launch(cl::Event* event) const {
  queue.enqueueNDRangeKernel(kernel_, cl::NullRange, items_, kWorkGroup, nullptr, event);
}

Ceilings::Ceilings(const cl::Device& device) : device_(device), context_(device) {}

double Ceilings::copy_rate(double seconds) {
  if (copy_rate_ == 0) {
    const size_t mebibytes = std::min<size_t>(512, device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() >> 20);
    const size_t bytes = mebibytes << 20;
    const DeviceCopy copy(context_, bytes);
    const double by_kernel = ms_each(copy.queue, seconds / 2, [&] { copy.launch(); });
    const double by_driver =
        ms_each(copy.queue, seconds / 2, [&] { copy.queue.enqueueCopyBuffer(copy.from, copy.to, 0, 0, bytes); });
    copy_rate_ = gigabytes_per_second(2.0 * bytes, std::min(by_kernel, by_driver));
  }
  return copy_rate_;
}

double Ceilings::link_ms(size_t bytes_up, size_t bytes_down, bool pinned, double seconds) const {
  const Transfer up(context_, bytes_up, pinned), down(context_, bytes_down, pinned);
  return ms_per_frame(seconds, [&](int frames) {
    for (int i = 0; i < frames; ++i) {
      up.upload();
      down.download();
    }
    up.finish();
    down.finish();
  });
}

double Ceilings::launch_ms(bool wait_for_each, double seconds) const {
  const DeviceCopy copy(context_, kWorkGroup * kBytesPerItem);
  return ms_each(copy.queue, seconds, [&] {
    copy.launch();
    if (wait_for_each) copy.queue.finish();
  });
}

}  // namespace gstcl
