// The chain inside an application, beside gst-launch-1.0. Each way reads every raw frame from a file in the page cache
// and maps every result on the host.
#include <dlfcn.h>
#include <gst/app/app.h>
#include <gst/cl/gstcl.h>

#include <fstream>
#include <iomanip>

#include "examples/support/picture.h"
#include "examples/support/timing.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/process.h"

namespace gstcl {
namespace {

constexpr int kFramesInFlight = 3, kWarmUpFrames = 16, kRounds = 3;

class Job {
 public:
  explicit Job(Footage& footage)
      : frames_(footage.frames(Format::kBayer)),
        elements_(camera_chain().elements(footage.calibration())),
        caps_(caps_of(kBayerCaps, footage.size())),
        caps_text_(Owned<gchar>(gst_caps_to_string(caps_.get())).get()) {
    for (size_t i = 0; i < frames_.size(); ++i) write_file(files_.path(join(i)), bytes_of(frames_[i]));
  }

  // Each returns the milliseconds per frame once the pools are full.
  double launch(int frames) const { return (launch_ms(kWarmUpFrames + frames) - launch_ms(kWarmUpFrames)) / frames; }
  double push_on_pad(int frames) const;
  double embed_in_c(int frames);
  double embed_in_python(int frames);

  const cv::Mat& last_input(int frames) const { return frames_[(frames - 1) % frames_.size()]; }

  cv::Mat last_in_c, last_in_python;

 private:
  double launch_ms(int frames) const;
  Owned<GstBuffer> read_frame(GstCLContext* context, int index) const;
  std::string embedded_line() const {
    return join("appsrc name=source caps=", std::quoted(caps_text_), " ! ", elements_,
                " ! appsink name=sink sync=false enable-last-sample=false");
  }

  const std::vector<cv::Mat>& frames_;
  std::string elements_;
  Owned<GstCaps> caps_;
  std::string caps_text_;
  Scratch files_;
};

// By gst-launch's own clock, which runs from the first result to the last.
double Job::launch_ms(int frames) const {
  const std::string report = run_program(
      shell_words(join("gst-launch-1.0 multifilesrc loop=true location=", std::quoted(files_.path("%d")),
                       " stop-index=", frames_.size() - 1, " num-buffers=", frames, " caps=", std::quoted(caps_text_),
                       " ! ", elements_, " ! queue max-size-buffers=2 ! filesink location=/dev/null")),
      {{"LC_ALL", "C"}});
  const std::string label = "Execution ended after ";
  std::istringstream clock(report.substr(std::min(report.find(label), report.size())));
  double hours = 0, minutes = 0, seconds = 0;
  char colon = 0;
  if (!(clock.ignore(label.size()) >> hours >> colon >> minutes >> colon >> seconds)) {
    throw std::runtime_error("gst-launch-1.0 gave no time: " + report);
  }
  return 1e3 * (3600 * hours + 60 * minutes + seconds);
}

Owned<GstBuffer> Job::read_frame(GstCLContext* context, int index) const {
  GError* error = nullptr;
  Owned<GstBuffer> buffer(gst_cl_context_new_buffer(context, frames_[0].total(), &error));
  throw_if(error);
  GstMapInfo map;
  if (!gst_buffer_map(buffer.get(), &map, GST_MAP_WRITE)) throw std::runtime_error("A new buffer cannot be mapped");
  std::ifstream file(files_.path(join(index % frames_.size())), std::ios::binary);
  file.read(reinterpret_cast<char*>(map.data), map.size);
  gst_buffer_unmap(buffer.get(), &map);
  if (!file) throw std::runtime_error("A frame's file cannot be read");
  return buffer;
}

double Job::push_on_pad(int frames) const {
  FrameStream stream(elements_, Ending::kRead);
  stream.start(caps_.get());
  g_autoptr(GstCLContext) context = gst_cl_context_of_element(stream.pipeline().get());
  int index = 0;
  const auto next = [&] { return read_frame(context, index++); };
  stream.run(kWarmUpFrames, next);
  return elapsed_ms([&] { stream.run(frames, next); }) / frames;
}

double Job::embed_in_c(int frames) {
  const Pipeline pipeline(embedded_line());
  const Owned<GstElement> source = pipeline.element("source"), sink = pipeline.element("sink");
  pipeline.set_state(GST_STATE_PLAYING);
  g_autoptr(GstCLContext) context = gst_cl_context_of_element(pipeline.get());
  Owned<GstSample> sample;
  const auto run = [&](int count) {
    for (int pushed = 0, pulled = 0; pulled < count; ++pulled) {
      sample.reset();
      for (; pushed < std::min(pulled + kFramesInFlight, count); ++pushed) {
        gst_app_src_push_buffer(GST_APP_SRC(source.get()), read_frame(context, pushed).release());
      }
      sample.reset(gst_app_sink_pull_sample(GST_APP_SINK(sink.get())));
      GstMapInfo map;
      if (!sample || !gst_buffer_map(gst_sample_get_buffer(sample.get()), &map, GST_MAP_READ)) {
        pipeline.fail("A frame did not come out");
      }
      gst_buffer_unmap(gst_sample_get_buffer(sample.get()), &map);
    }
  };
  run(kWarmUpFrames);
  const double ms = elapsed_ms([&] { run(frames); });
  last_in_c = picture_of(sample.get());
  return ms / frames;
}

// The typelib lies beside the library that this process uses, in a build directory.
Environment python_environment() {
  Dl_info library;
  dladdr(reinterpret_cast<void*>(gst_cl_context_new_buffer), &library);
  Environment changes;
  for (const char* name : {"GI_TYPELIB_PATH", "LD_LIBRARY_PATH"}) {
    changes[name] = std::filesystem::path(library.dli_fname).parent_path();
    if (const char* others = g_getenv(name)) changes[name] += join(':', others);
  }
  return changes;
}

double Job::embed_in_python(int frames) {
  const std::string script = std::filesystem::read_symlink("/proc/self/exe").replace_filename("embedding.py");
  const cv::Size size = frames_[0].size();
  std::vector<std::string> words = {script,
                                    embedded_line(),
                                    join(size.width),
                                    join(size.height),
                                    join(kFramesInFlight),
                                    join(kWarmUpFrames),
                                    join(frames),
                                    files_.path("output")};
  for (size_t i = 0; i < frames_.size(); ++i) words.push_back(files_.path(join(i)));
  const double ms = std::stod(run_program(words, python_environment()));
  last_in_python = read_raw(files_.path("output"), size, bytes_per_pixel(Format::kRgbx));
  return ms;
}

}  // namespace

void section::embedding(Bench& bench) {
  Table table("The chain from files to host memory, ms per frame; 'pad' is C with neither appsrc nor appsink",
              {"size", "gst-launch", "pad", "C", "/gst-launch", "error", "Python", "/gst-launch", "error"});
  for (const cv::Size size : bench.options.sizes_or({{640, 480}, kUltraHd})) {
    Footage& footage = bench.footage(size);
    Job job(footage);
    const int frames =
        static_cast<int>(1e3 * bench.seconds * (bench.on_cpu ? 1 : 3) / job.embed_in_c(kWarmUpFrames)) + 1;
    std::vector<double> launched, on_pad, in_c, in_python;
    for (int round = 0; round < kRounds; ++round) {
      launched.push_back(job.launch(frames));
      on_pad.push_back(job.push_on_pad(frames));
      in_c.push_back(job.embed_in_c(frames));
      in_python.push_back(job.embed_in_python(frames));
    }
    const cv::Mat expected = reference(camera_chain(), footage.lens, job.last_input(frames));
    table.add({text_of(size), number(median(launched)), number(median(on_pad)), number(median(in_c)),
               percent(median(in_c) / median(launched)), bench.checker.compare(job.last_in_c, expected),
               number(median(in_python)), percent(median(in_python) / median(launched)),
               bench.checker.compare(job.last_in_python, expected)});
  }
  table.print();
}

}  // namespace gstcl
