// Contexts in the public C interface: giving one to a pipeline, and taking one from it.

#include "tests/check/support/application.h"
#include "tests/check/support/cl_calls.h"

namespace gstcl::test {
namespace {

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
      const OwnedContext context = owning(found);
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
  const OwnedContext context = owning(gst_cl_context_of_element(stream.pipeline.get()));
  const cl::CommandQueue queue(gst_cl_context_get_queue(context.get()), true);
  CHECK_EQ(gst_cl_context_get_device_name(context.get()), queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_NAME>());
  const Owned<GstBuffer> output = stream.process(pack(picture));
  const Bytes on_device = read(queue, memory_of(map(output.get(), GST_MAP_READ)));
  CHECK(on_device == bytes_of(output.get()));
  check_same(unpack(output.get(), stream.caps.get()), filter(kBlur, picture));
}

TEST(a_context_that_is_asked_for_at_each_frame_still_recycles_its_memory) {
  Pipeline pipeline("fakesrc ! clupload ! fakesink");
  CHECK(pipeline.set_state(GST_STATE_READY));
  const auto buffers_made_for = [&](int frames) {
    const Calls before = calls_so_far();
    for (int i = 0; i < frames; ++i) {
      const OwnedContext context = owning(gst_cl_context_of_element(pipeline.get()));
      CHECK(Owned<GstBuffer>(gst_cl_context_new_buffer(context.get(), 4096, nullptr)) != nullptr);
    }
    return (calls_so_far() - before)[Call::buffer];
  };
  CHECK(buffers_made_for(10) > 0);
  CHECK_EQ(buffers_made_for(10), 0);

  gpointer kept = gst_cl_context_of_element(pipeline.get());
  g_object_add_weak_pointer(G_OBJECT(kept), &kept);
  g_object_unref(kept);
  CHECK(pipeline.set_state(GST_STATE_NULL));
  CHECK(!kept, "the memory outlives the pipeline's run");
}

TEST(a_pipeline_names_the_context_that_its_elements_use_however_they_got_it) {
  const Application application;
  const auto handle_of = [](GstElement* element) {
    const OwnedContext context = owning(gst_cl_context_of_element(element));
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
  const OwnedContext used = owning(gst_cl_context_of_element(pipeline.element("upload")));
  CHECK(gst_cl_context_get_handle(used.get()) == application.context());
}

TEST(a_context_without_a_usable_device_is_an_error) {
  check_fails({"no such device", "found 0: "},
              [](GError** error) { return gst_cl_context_new("no such device", error); });
  check_fails({"context is NULL"}, [](GError** error) { return gst_cl_context_new_wrapped(nullptr, nullptr, error); });

  Pipeline pipeline("videotestsrc num-buffers=1 ! clgaussian ! fakesink");
  gst_element_set_context(pipeline.get(), Owned<GstContext>(gst_context_new(GST_CL_CONTEXT_TYPE_NAME, TRUE)).get());
  pipeline.run().check_one_error({"holds no OpenCL device", "gst_cl_context_give_to"});
}

TEST(the_elements_can_be_registered_again) {
  const Picture picture("RGBx", kSmall, noise);
  const Picture expected = filter(kBlur, picture);
  CHECK(gst_cl_register_elements(nullptr));
  check_same(filter(kBlur, picture), expected);
}

}  // namespace
}  // namespace gstcl::test
