// An application that uses the public C interface.
#pragma once

#include <CL/opencl.hpp>
#include <future>

#include "gst/cl/gstcl.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {

using OwnedContext = std::unique_ptr<GstCLContext, decltype(&g_object_unref)>;
using Mapping = std::unique_ptr<GstCLMapping, decltype(&gst_cl_mapping_unref)>;

// `call` takes the place for an error.
template <class Function>
auto succeeding(const Function& call) {
  GError* error = nullptr;
  auto* result = call(&error);
  CHECK(result && !error, error ? error->message : "");
  return result;
}

template <class Function>
void check_fails(const std::vector<std::string>& parts, const Function& call) {
  GError* error = nullptr;
  CHECK(!call(&error) && error);
  check_mentions(Owned<GError>(error)->message, parts);
}

inline OwnedContext owning(GstCLContext* context) { return {context, g_object_unref}; }

inline cl::Device default_device() {
  const OwnedContext context = owning(succeeding([](GError** error) { return gst_cl_context_new(nullptr, error); }));
  return cl::Device(gst_cl_context_get_device(context.get()));
}

// An application with an OpenCL context of its own.
struct Application {
  // With those of the `properties` that the device has.
  explicit Application(cl_command_queue_properties properties = 0)
      : queue(context, device, properties & device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>()) {}

  cl::Buffer holding(Bytes bytes) const { return {context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()}; }

  Owned<GstBuffer> wrap(const cl::Buffer& memory, size_t offset = 0, std::promise<void>* done = nullptr) const {
    const GDestroyNotify tell = [](gpointer promise) { static_cast<std::promise<void>*>(promise)->set_value(); };
    return Owned<GstBuffer>(succeeding([&](GError** error) {
      return gst_cl_context_wrap_memory(shared.get(), memory(), offset, memory.getInfo<CL_MEM_SIZE>() - offset, nullptr,
                                        done, done ? tell : nullptr, error);
    }));
  }

  cl::Device device = default_device();
  cl::Context context{device};
  cl::CommandQueue queue;
  OwnedContext shared =
      owning(succeeding([&](GError** error) { return gst_cl_context_new_wrapped(context(), queue(), error); }));
};

// appsrc, a chain and appsink, playing.
class Stream {
 public:
  Stream(const std::string& chain, const std::string& caps, GstCLContext* context)
      : pipeline("appsrc name=source ! " + chain +
                 " ! appsink name=sink sync=false async=false enable-last-sample=false") {
    set_property(pipeline.element("source"), "caps", caps);
    if (context) gst_cl_context_give_to(context, pipeline.get());
    CHECK(pipeline.set_state(GST_STATE_PLAYING));
  }

  Owned<GstBuffer> process(Owned<GstBuffer> buffer) {
    GstFlowReturn flow = GST_FLOW_OK;
    g_signal_emit_by_name(pipeline.element("source"), "push-buffer", buffer.get(), &flow);
    buffer.reset();
    GstSample* pulled = nullptr;
    g_signal_emit_by_name(pipeline.element("sink"), "pull-sample", &pulled);
    const Owned<GstSample> sample(pulled);
    pipeline.messages().check_clean();
    caps.reset(gst_caps_ref(gst_sample_get_caps(pulled)));
    return Owned<GstBuffer>(gst_buffer_ref(gst_sample_get_buffer(pulled)));
  }

  Picture picture(Owned<GstBuffer> input) {
    const Owned<GstBuffer> output = process(std::move(input));
    return unpack(output.get(), caps.get());
  }

  Pipeline pipeline;
  Owned<GstCaps> caps;
};

inline Mapping map(GstBuffer* buffer, GstMapFlags flags) {
  return {succeeding([&](GError** error) { return gst_cl_buffer_map(buffer, nullptr, flags, error); }),
          gst_cl_mapping_unref};
}

inline cl::Buffer memory_of(const Mapping& mapping) {
  return cl::Buffer(gst_cl_mapping_get_memory(mapping.get()), true);
}

inline Bytes read(const cl::CommandQueue& queue, const cl::Buffer& memory) {
  Bytes bytes(memory.getInfo<CL_MEM_SIZE>());
  queue.enqueueReadBuffer(memory, CL_TRUE, 0, bytes.size(), bytes.data());
  return bytes;
}

}  // namespace gstcl::test
