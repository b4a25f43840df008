/* Sends raw frames through appsrc, and runs a kernel of its own on the cl_mem of each frame that appsink returns. */
#include <gst/app/app.h>
#include <gst/cl/gstcl.h>
#include <gst/video/video.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480, FRAMES = 10, FRAMES_IN_FLIGHT = 3 };

static const char* const PIPELINE =
    "appsrc name=source caps=video/x-bayer,format=rggb,width=640,height=480,framerate=30/1 "
    "! clbayer2rgb method=bilinear ! clgaussian ksize=5 sigma=1.5 ! video/x-raw,format=RGBx "
    "! appsink name=sink sync=false enable-last-sample=false";

static const char* const KERNEL =
    "kernel void sum_red(global const uchar* frame, uint offset, uint stride, uint width, global uint* sums) {\n"
    "  global const uchar* row = frame + offset + get_global_id(0) * stride;\n"
    "  uint sum = 0;\n"
    "  for (uint x = 0; x < width; ++x) sum += row[4 * x];\n"
    "  sums[get_global_id(0)] = sum;\n"
    "}\n";

static void require(gboolean condition, const char* complaint) {
  if (condition) return;
  g_printerr("%s\n", complaint);
  exit(EXIT_FAILURE);
}

static void require_no(const GError* error) { require(!error, error ? error->message : ""); }

static void require_no_error_from(GstElement* pipeline) {
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_ERROR);
  g_autoptr(GError) error = NULL;
  if (message) gst_message_parse_error(message, &error, NULL);
  require_no(error);
}

static cl_kernel build_kernel(GstCLContext* context) {
  const char* source = KERNEL;
  cl_program program = clCreateProgramWithSource(gst_cl_context_get_handle(context), 1, &source, NULL, NULL);
  require(clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS, "The kernel does not compile");
  cl_kernel kernel = clCreateKernel(program, "sum_red", NULL);
  clReleaseProgram(program);
  return kernel;
}

static guint8 red_of_frame(int frame) { return 20 * frame + 10; }

/* Stands for a camera. It writes straight into the memory that the device reads, which saves a copy. */
static GstBuffer* capture(GstCLContext* context, int frame) {
  g_autoptr(GError) error = NULL;
  GstBuffer* buffer = gst_cl_context_new_buffer(context, WIDTH * HEIGHT, &error);
  require_no(error);
  GstMapInfo map;
  require(gst_buffer_map(buffer, &map, GST_MAP_WRITE), "The buffer cannot be mapped");
  for (int y = 0; y < HEIGHT; ++y) {
    for (int x = 0; x < WIDTH; ++x) map.data[y * WIDTH + x] = x % 2 == 0 && y % 2 == 0 ? red_of_frame(frame) : 128;
  }
  gst_buffer_unmap(buffer, &map);
  return buffer;
}

/* Only the sums of the rows come back to the host. */
static double mean_red(GstCLContext* context, cl_kernel kernel, cl_mem sums, GstBuffer* buffer) {
  cl_command_queue queue = gst_cl_context_get_queue(context);
  g_autoptr(GError) error = NULL;
  /* From here on, commands on the queue run after those that make the frame. */
  g_autoptr(GstCLMapping) mapping = gst_cl_buffer_map(buffer, queue, GST_MAP_READ, &error);
  require_no(error);
  cl_mem memory = gst_cl_mapping_get_memory(mapping);
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  const cl_uint offset = gst_cl_mapping_get_offset(mapping) + (meta ? meta->offset[0] : 0);
  const cl_uint stride = meta ? meta->stride[0] : 4 * WIDTH;
  const cl_uint width = WIDTH;
  const size_t rows = HEIGHT;

  cl_uint row_sums[HEIGHT];
  cl_int status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory);
  status |= clSetKernelArg(kernel, 1, sizeof offset, &offset);
  status |= clSetKernelArg(kernel, 2, sizeof stride, &stride);
  status |= clSetKernelArg(kernel, 3, sizeof width, &width);
  status |= clSetKernelArg(kernel, 4, sizeof(cl_mem), &sums);
  status |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &rows, NULL, 0, NULL, NULL);
  status |= clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, sizeof row_sums, row_sums, 0, NULL, NULL);
  require(status == CL_SUCCESS, "The kernel did not run");
  double total = 0;
  for (int y = 0; y < HEIGHT; ++y) total += row_sums[y];
  return total / (WIDTH * HEIGHT);
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(PIPELINE, &error);
  require_no(error);
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "source");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  require_no_error_from(pipeline);

  g_autoptr(GstCLContext) context = gst_cl_context_of_element(pipeline);
  cl_kernel kernel = build_kernel(context);
  cl_mem sums =
      clCreateBuffer(gst_cl_context_get_handle(context), CL_MEM_WRITE_ONLY, HEIGHT * sizeof(cl_uint), NULL, NULL);

  /* A few frames are always under way, so that the device works while this thread does. */
  for (int pushed = 0, pulled = 0; pulled < FRAMES; ++pulled) {
    for (; pushed < MIN(pulled + FRAMES_IN_FLIGHT, FRAMES); ++pushed) {
      gst_app_src_push_buffer(GST_APP_SRC(source), capture(context, pushed));
    }
    g_autoptr(GstSample) sample = gst_app_sink_pull_sample(GST_APP_SINK(sink));
    require_no_error_from(pipeline);
    require(sample != NULL, "The stream ended early");
    const double red = mean_red(context, kernel, sums, gst_sample_get_buffer(sample));
    g_print("Frame %d on %s: mean red %.1f\n", pulled, gst_cl_context_get_device_name(context), red);
    require(red == red_of_frame(pulled), "That is not the red that was sent");
  }

  gst_element_set_state(pipeline, GST_STATE_NULL);
  clReleaseMemObject(sums);
  clReleaseKernel(kernel);
  return EXIT_SUCCESS;
}
