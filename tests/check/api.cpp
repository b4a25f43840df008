// The public C interface, used as an application would.
#include <CL/opencl.hpp>
#include <future>
#include <thread>

#include "gst/cl/gstcl.h"
#include "tests/check/support/cl_calls.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

using namespace std::chrono_literals;
using Shared = std::unique_ptr<GstCLContext, decltype(&g_object_unref)>;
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

Shared owning(GstCLContext* context) { return {context, g_object_unref}; }

cl::Device default_device() {
  const Shared context = owning(succeeding([](GError** error) { return gst_cl_context_new(nullptr, error); }));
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
  Shared shared =
      owning(succeeding([&](GError** error) { return gst_cl_context_new_wrapped(context(), queue(), error); }));
};

// Holds a queue up for a while, so that whatever fails to wait for it sees the wrong bytes.
class Gate {
 public:
  explicit Gate(const cl::Context& context)
      : events{cl::UserEvent(context)}, opener_([event = events[0]] {
          std::this_thread::sleep_for(300ms);
          clSetUserEventStatus(event(), CL_COMPLETE);
        }) {}

  const std::vector<cl::Event> events;

 private:
  std::jthread opener_;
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

void check_refused_in(const Application& application, const std::string& chain, Owned<GstBuffer> frame,
                      const std::vector<std::string>& parts) {
  Pipeline pipeline("appsrc name=source ! " + chain + " ! fakesink");
  gst_cl_context_give_to(application.shared.get(), pipeline.get());
  Buffers input;
  input.push_back(std::move(frame));
  feed(pipeline, Picture("GRAY8", {64, 48}).caps(), std::move(input));
  pipeline.run().check_one_error(parts);
}

Mapping map(GstBuffer* buffer, GstMapFlags flags) {
  return {succeeding([&](GError** error) { return gst_cl_buffer_map(buffer, nullptr, flags, error); }),
          gst_cl_mapping_unref};
}

cl::Buffer memory_of(const Mapping& mapping) { return cl::Buffer(gst_cl_mapping_get_memory(mapping.get()), true); }

Bytes read(const cl::CommandQueue& queue, const cl::Buffer& memory) {
  Bytes bytes(memory.getInfo<CL_MEM_SIZE>());
  queue.enqueueReadBuffer(memory, CL_TRUE, 0, bytes.size(), bytes.data());
  return bytes;
}

TEST(a_pipeline_works_in_the_context_that_it_is_given) {
  const Application application;
  const Mosaic frame = footage(1).front();
  const Picture expected = filter(camera_chain(), frame);
  const Calls before = calls_so_far();
  Stream stream(camera_chain(), frame.caps(), application.shared.get());
  for (int run = 0; run < 2; ++run) {
    const Owned<GstBuffer> output = stream.process(pack(frame));
    check_same(unpack(output.get(), stream.caps.get()), expected);
    for (GstCLContext* found :
         {gst_cl_context_of_buffer(output.get()), gst_cl_context_of_element(stream.pipeline.get()),
          gst_cl_context_of_element(stream.pipeline.element("blur"))}) {
      const Shared context = owning(found);
      CHECK(gst_cl_context_get_handle(found) == application.context());
      CHECK(gst_cl_context_get_queue(found) == application.queue());
    }
    CHECK(stream.pipeline.set_state(GST_STATE_NULL) && stream.pipeline.set_state(GST_STATE_PLAYING));
  }
  CHECK_EQ((calls_so_far() - before)[Call::context], 0);
}

TEST(an_application_takes_the_context_of_a_pipeline) {
  const Picture picture("RGBx", kSmall, noise);
  CHECK(!gst_cl_context_of_element(Pipeline("fakesrc ! clgaussian ! fakesink").get()));
  CHECK(!gst_cl_context_of_buffer(pack(picture).get()));

  Stream stream(kBlur, picture.caps(), nullptr);
  const Shared context = owning(gst_cl_context_of_element(stream.pipeline.get()));
  const cl::CommandQueue queue(gst_cl_context_get_queue(context.get()), true);
  CHECK_EQ(gst_cl_context_get_device_name(context.get()), queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_NAME>());
  const Owned<GstBuffer> output = stream.process(pack(picture));
  const Bytes on_device = read(queue, memory_of(map(output.get(), GST_MAP_READ)));
  CHECK(on_device == bytes_of(output.get()));
  check_same(unpack(output.get(), stream.caps.get()), filter(kBlur, picture));
}

TEST(a_pipeline_names_the_context_that_its_elements_use_however_they_got_it) {
  const Application application;
  const auto handle_of = [](GstElement* element) {
    const Shared context = owning(gst_cl_context_of_element(element));
    return context ? gst_cl_context_get_handle(context.get()) : nullptr;
  };
  Pipeline pipeline("fakesrc ! ( clupload name=upload ) ! fakesink");
  CHECK(pipeline.set_state(GST_STATE_READY));
  gst_cl_context_give_to(application.shared.get(), pipeline.get());  // too late for this run
  CHECK(handle_of(pipeline.get()) == handle_of(pipeline.element("upload")));
  CHECK(handle_of(pipeline.get()) != application.context());

  // As in answer to NEED_CONTEXT.
  Pipeline answered("fakesrc ! ( clupload name=upload ) ! fakesink");
  gst_cl_context_give_to(application.shared.get(), answered.element("upload"));
  CHECK(answered.set_state(GST_STATE_READY));
  CHECK(handle_of(answered.get()) == application.context());
}

TEST(a_given_context_outlasts_one_that_another_element_announces) {
  const Application application;
  Pipeline pipeline("fakesrc ! clupload name=upload ! fakesink");
  gst_cl_context_give_to(application.shared.get(), pipeline.get());
  CHECK(pipeline.set_state(GST_STATE_READY));
  Pipeline other("fakesrc ! clupload ! fakesink");
  CHECK(other.set_state(GST_STATE_READY));
  const Owned<GstContext> announced(gst_element_get_context(other.get(), GST_CL_CONTEXT_TYPE_NAME));
  gst_element_set_context(pipeline.get(), announced.get());
  CHECK(pipeline.set_state(GST_STATE_NULL) && pipeline.set_state(GST_STATE_READY));
  const Shared used = owning(gst_cl_context_of_element(pipeline.element("upload")));
  CHECK(gst_cl_context_get_handle(used.get()) == application.context());
}

TEST(a_wrapped_frame_is_read_after_its_queue_has_made_it_and_before_it_is_given_back) {
  const Application application(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Picture picture("RGBx", kSmall, noise);
  const Bytes bytes = bytes_of(pack(picture).get()), zeros(bytes.size());
  const cl::Buffer memory = application.holding(zeros), late = application.holding(bytes);
  Stream stream(kBlur, picture.caps(), application.shared.get());
  const Picture expected = stream.picture(pack(picture));

  std::promise<void> done;
  const Gate gate(application.context);
  application.queue.enqueueCopyBuffer(late, memory, 0, 0, bytes.size(), &gate.events);
  const Owned<GstBuffer> output = stream.process(application.wrap(memory, 0, &done));
  CHECK(done.get_future().wait_for(60s) == std::future_status::ready);
  cl::CommandQueue(application.context, application.device)
      .enqueueWriteBuffer(memory, CL_TRUE, 0, zeros.size(), zeros.data());
  check_same(unpack(output.get(), stream.caps.get()), expected);
}

TEST(a_mapped_frame_is_read_after_it_is_made_and_before_it_is_reused) {
  const Application application(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Picture first("RGBx", kSmall, noise, 1), other("RGBx", kSmall, noise, 2);
  Stream stream(kBlur, first.caps(), application.shared.get());
  const Bytes bytes = bytes_of(pack(first).get()), expected = bytes_of(stream.process(pack(first)).get());
  const cl::Buffer input = application.holding(Bytes(bytes.size())), late = application.holding(bytes);
  const cl::Buffer kept = application.holding(Bytes(expected.size()));
  stream.process(pack(other));

  // Another queue makes the input late, so the mapping's queue has only the pipeline to wait for.
  const cl::CommandQueue maker(application.context, application.device);
  const Gate input_gate(application.context);
  maker.enqueueCopyBuffer(late, input, 0, 0, bytes.size(), &input_gate.events);
  Owned<GstBuffer> output = stream.process(Owned<GstBuffer>(succeeding([&](GError** error) {
    return gst_cl_context_wrap_memory(application.shared.get(), input(), 0, bytes.size(), maker(), nullptr, nullptr,
                                      error);
  })));
  Mapping mapping = map(output.get(), GST_MAP_READ);
  CHECK(read(application.queue, memory_of(mapping)) == expected);

  const Gate output_gate(application.context);
  application.queue.enqueueCopyBuffer(memory_of(mapping), kept, 0, 0, expected.size(), &output_gate.events);
  mapping.reset();
  output.reset();
  for (int i = 0; i < 4; ++i) stream.picture(pack(other));
  application.queue.finish();
  CHECK(read(application.queue, kept) == expected);
}

TEST(wrapped_frames_of_any_layout_stay_on_the_device) {
  const Application application;
  for (const char* format : {"GRAY8", "RGB", "RGBx", "NV12"}) {
    const Picture picture(format, kSmall, noise);
    Stream stream(kBlur, picture.caps(), application.shared.get());
    const Picture expected = stream.picture(pack(picture));
    for (const size_t offset : {0, 3, 1000}) {
      const Case label(format, " at ", offset);
      Bytes bytes = bytes_of(pack(picture, Padding{}).get());
      bytes.insert(bytes.begin(), offset, 0xAA);
      const cl::Buffer memory = application.holding(bytes);
      const Calls before = calls_so_far();
      const Owned<GstBuffer> output = stream.process(application.wrap(memory, offset));
      map(output.get(), GST_MAP_READ);
      const Calls calls = calls_so_far() - before;
      CHECK_EQ(calls[Call::write], 0);
      // The output may come down early, as the one before it was read.
      CHECK(calls[Call::read] + calls[Call::map] <= 2);
      check_same(unpack(output.get(), stream.caps.get()), expected);
    }
  }
}

TEST(a_frame_may_lie_anywhere_in_a_sub_buffer) {
  const Application application;
  const Picture picture("GRAY8", kSmall, noise);
  Stream stream(kBlur, picture.caps(), application.shared.get());
  const Picture expected = stream.picture(pack(picture));
  const size_t origin = application.device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>();
  for (const size_t offset : {0, 3}) {
    Bytes bytes = bytes_of(pack(picture).get());
    const cl_buffer_region region{origin, offset + bytes.size()};
    bytes.insert(bytes.begin(), origin + offset, 0xAA);
    const cl::Buffer part = application.holding(bytes).createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    check_same(stream.picture(application.wrap(part, offset)), expected);
  }
}

TEST(nothing_crosses_to_the_host_from_appsrc_to_appsink) {
  const Application application;
  const Mosaic frame = footage(1).front();
  const cl::Buffer memory = application.holding(frame.bytes());
  Stream stream(camera_chain(), frame.caps(), application.shared.get());
  stream.process(application.wrap(memory));
  const Calls before = calls_so_far();
  for (int i = 0; i < 20; ++i) map(stream.process(application.wrap(memory)).get(), GST_MAP_READ);
  const Calls calls = calls_so_far() - before;
  CHECK(calls[Call::launch] >= 20);
  for (const Call transfer : {Call::write, Call::read, Call::map, Call::finish}) CHECK_EQ(calls[transfer], 0);
}

TEST(a_new_buffer_is_filled_on_either_side) {
  const Application application;
  const Picture picture("RGBx", kSmall, noise);
  const Bytes bytes = bytes_of(pack(picture).get());
  const auto fresh = [&] {
    return Owned<GstBuffer>(succeeding(
        [&](GError** error) { return gst_cl_context_new_buffer(application.shared.get(), bytes.size(), error); }));
  };
  Stream stream(kBlur, picture.caps(), application.shared.get());
  const Picture expected = stream.picture(pack(picture));

  Owned<GstBuffer> buffer = fresh();
  const cl::Buffer late = application.holding(bytes);
  const Gate gate(application.context);
  application.queue.enqueueCopyBuffer(late, memory_of(map(buffer.get(), GST_MAP_WRITE)), 0, 0, bytes.size(),
                                      &gate.events);
  check_same(stream.picture(std::move(buffer)), expected);

  buffer = fresh();
  gst_buffer_fill(buffer.get(), 0, bytes.data(), bytes.size());
  CHECK(read(application.queue, memory_of(map(buffer.get(), GST_MAP_READ))) == bytes);
  check_same(stream.picture(std::move(buffer)), expected);

  const Calls before = calls_so_far();
  for (int i = 0; i < 50; ++i) fresh();
  CHECK((calls_so_far() - before)[Call::buffer] <= 3);
}

// As with g_autoptr, or a variable in Python.
TEST(a_frame_may_be_pushed_while_its_mapping_lasts) {
  const Application application(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Picture picture("RGBx", kSmall, noise);
  const Bytes bytes = bytes_of(pack(picture).get());
  Stream stream(kBlur, picture.caps(), application.shared.get());
  const Picture expected = stream.picture(pack(picture));

  Owned<GstBuffer> buffer(gst_cl_context_new_buffer(application.shared.get(), bytes.size(), nullptr));
  const Mapping mapping = map(buffer.get(), GST_MAP_WRITE);
  const cl::Buffer late = application.holding(bytes);
  const Gate gate(application.context);
  application.queue.enqueueCopyBuffer(late, memory_of(mapping), 0, 0, bytes.size(), &gate.events);
  check_same(stream.picture(std::move(buffer)), expected);
}

TEST(writing_to_a_frame_disturbs_no_other_holder) {
  const Application application;
  const Bytes bytes(1000, 7), ones(10, 1);
  Bytes changed = bytes;
  std::copy(ones.begin(), ones.end(), changed.begin());
  const cl::Buffer memory = application.holding(bytes);

  const Owned<GstBuffer> on_host = application.wrap(memory), on_device = application.wrap(memory);
  gst_buffer_fill(on_host.get(), 0, ones.data(), ones.size());
  application.queue.enqueueWriteBuffer(memory_of(map(on_device.get(), GST_MAP_READWRITE)), CL_TRUE, 0, ones.size(),
                                       ones.data());
  CHECK(bytes_of(on_host.get()) == changed && bytes_of(on_device.get()) == changed);
  CHECK(read(application.queue, memory) == bytes);

  const Owned<GstBuffer> copy(gst_buffer_copy(on_device.get()));
  application.queue.enqueueWriteBuffer(memory_of(map(copy.get(), GST_MAP_READWRITE)), CL_TRUE, 0, ones.size(),
                                       bytes.data());
  CHECK(bytes_of(copy.get()) == bytes && bytes_of(on_device.get()) == changed);
}

TEST(a_context_without_a_usable_device_is_an_error) {
  check_fails({"no such device", "found 0: "},
              [](GError** error) { return gst_cl_context_new("no such device", error); });
  check_fails({"context is NULL"}, [](GError** error) { return gst_cl_context_new_wrapped(nullptr, nullptr, error); });

  Pipeline pipeline("videotestsrc num-buffers=1 ! clgaussian ! fakesink");
  gst_element_set_context(pipeline.get(), Owned<GstContext>(gst_context_new(GST_CL_CONTEXT_TYPE_NAME, TRUE)).get());
  pipeline.run().check_one_error({"holds no OpenCL device", "gst_cl_context_give_to"});
}

TEST(memory_that_cannot_hold_the_frame_is_an_error) {
  const Application application;
  const cl::Buffer small = application.holding(Bytes(100)), blind(application.context, CL_MEM_WRITE_ONLY, 100);
  const auto wrapping = [&](cl_mem memory, size_t offset, size_t size) {
    return [=, &application](GError** error) {
      return gst_cl_context_wrap_memory(application.shared.get(), memory, offset, size, nullptr, nullptr, nullptr,
                                        error);
    };
  };
  check_fails({"100 bytes", "101 bytes"}, wrapping(small(), 0, 101));
  check_fails({"100 bytes", "offset 99"}, wrapping(small(), 99, SIZE_MAX));
  check_fails({"NULL"}, wrapping(nullptr, 0, 1));
  check_fails({"CL_MEM_WRITE_ONLY"}, wrapping(blind(), 0, 1));
  check_fails({"allocates at most"}, [&](GError** error) {
    return gst_cl_context_new_buffer(application.shared.get(), size_t{1} << 50, error);
  });

  check_refused_in(application, kBlur, application.wrap(small), {"100 bytes", "64x48"});
}

TEST(memory_or_a_queue_of_another_context_is_an_error) {
  const Application application, stranger;
  CHECK(application.context != stranger.context);
  const Picture picture("GRAY8", {64, 48}, noise);
  const cl::Buffer memory = stranger.holding(bytes_of(pack(picture).get()));
  check_fails({"cl_mem is from another OpenCL context"}, [&](GError** error) {
    return gst_cl_context_wrap_memory(application.shared.get(), memory(), 0, 1, nullptr, nullptr, nullptr, error);
  });
  check_fails({"queue is from another OpenCL context"}, [&](GError** error) {
    return gst_cl_context_new_wrapped(application.context(), stranger.queue(), error);
  });
  check_fails({"queue is from another OpenCL context"}, [&](GError** error) {
    return gst_cl_buffer_map(stranger.wrap(memory).get(), application.queue(), GST_MAP_READ, error);
  });

  for (const std::string& chain : {kBlur, "clupload ! " + kBlur}) {
    check_refused_in(application, chain, stranger.wrap(memory),
                     {"cl_mem is from another OpenCL context", "cldownload"});
  }
  check_same(Stream("cldownload ! " + kBlur, picture.caps(), application.shared.get()).picture(stranger.wrap(memory)),
             filter(kBlur, picture));
}

TEST(a_buffer_that_cannot_be_lent_is_an_error) {
  const Application application;
  const auto mapping = [](GstBuffer* buffer, GstMapFlags flags) {
    return [=](GError** error) { return gst_cl_buffer_map(buffer, nullptr, flags, error); };
  };
  check_fails({"ordinary memory", "clupload"}, mapping(buffer_of(Bytes(10)).get(), GST_MAP_READ));
  const Owned<GstBuffer> buffer = application.wrap(application.holding(Bytes(10))), again(gst_buffer_ref(buffer.get()));
  check_fails({"not writable"}, mapping(buffer.get(), GST_MAP_WRITE));
}

TEST(the_elements_can_be_registered_again) {
  const Picture picture("RGBx", kSmall, noise);
  const Picture expected = filter(kBlur, picture);
  CHECK(gst_cl_register_elements(nullptr));
  check_same(filter(kBlur, picture), expected);
}

}  // namespace
}  // namespace gstcl::test
