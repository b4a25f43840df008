/* Tests a pipeline of your own with gst-check. Each test runs in a new process, and a driver does not survive a fork,
 * so only the tests may touch OpenCL, never main(). */
#include <gst/check/check.h>
#include <gst/cl/gstcl.h>

enum { WIDTH = 64, HEIGHT = 48 };

static const char* const PIPELINE = "clbayer2rgb method=bilinear ! clgaussian ksize=5 sigma=1.5";
static const char* const INPUT = "video/x-bayer,format=rggb,width=64,height=48,framerate=30/1";
static const char* const OUTPUT = "video/x-raw,format=RGBx,width=64,height=48,framerate=30/1";

static GstHarness* harness;

static void set_up(void) {
  harness = gst_harness_new_parse(PIPELINE);
  gst_harness_set_caps_str(harness, INPUT, OUTPUT);
}

static void tear_down(void) { gst_harness_teardown(harness); }

static GstBuffer* grey_frame(guint8 level, int rows) {
  GstBuffer* buffer = gst_buffer_new_allocate(NULL, WIDTH * rows, NULL);
  gst_buffer_memset(buffer, 0, level, WIDTH * rows);
  return buffer;
}

GST_START_TEST(grey_stays_grey) {
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(harness, grey_frame(90, HEIGHT));
  GstMapInfo map;
  fail_unless(gst_buffer_map(output, &map, GST_MAP_READ));
  fail_unless_equals_int(map.size, 4 * WIDTH * HEIGHT);
  for (gsize i = 0; i < map.size; ++i) fail_unless_equals_int(map.data[i], i % 4 < 3 ? 90 : 255);
  gst_buffer_unmap(output, &map);
}
GST_END_TEST

GST_START_TEST(the_result_is_on_the_device_and_keeps_its_time) {
  GstBuffer* input = grey_frame(90, HEIGHT);
  GST_BUFFER_PTS(input) = GST_SECOND;
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(harness, input);
  g_autoptr(GstCLContext) context = gst_cl_context_of_buffer(output);
  fail_unless(context != NULL);
  fail_unless_equals_uint64(GST_BUFFER_PTS(output), GST_SECOND);
}
GST_END_TEST

GST_START_TEST(a_frame_cut_short_gives_no_picture) {
  gst_harness_push(harness, grey_frame(90, HEIGHT / 2));
  fail_unless_equals_int(gst_harness_buffers_received(harness), 0);
}
GST_END_TEST

static Suite* pipeline_suite(void) {
  TCase* frames = tcase_create("frames");
  tcase_set_timeout(frames, 300); /* the first run compiles the kernels */
  tcase_add_checked_fixture(frames, set_up, tear_down);
  tcase_add_test(frames, grey_stays_grey);
  tcase_add_test(frames, the_result_is_on_the_device_and_keeps_its_time);
  tcase_add_test(frames, a_frame_cut_short_gives_no_picture);
  Suite* suite = suite_create("pipeline");
  suite_add_tcase(suite, frames);
  return suite;
}

GST_CHECK_MAIN(pipeline)
