#include "gst/tracer/timeline.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <iomanip>

namespace gstcl {
namespace {

std::string as_json(const std::string& text) {
  YAML::Emitter json;
  json << YAML::EscapeAsJson << YAML::DoubleQuoted << text;
  return json.c_str();
}

double microseconds(GstClockTime time) { return static_cast<double>(time) / GST_USECOND; }

}  // namespace

Timeline::Timeline(const std::string& path) : path_(path), file_(path) {
  file_.imbue(std::locale::classic());
  file_ << std::fixed << std::setprecision(3)
        << R"([{"ph":"M","pid":1,"name":"process_name","args":{"name":"gst-opencl"}})";
  complete();
}

void Timeline::add(const void* lane, const std::string& title, const std::string& name, GstClockTime begin,
                   GstClockTime end) {
  if (is_full()) return;
  ++slices_;
  const auto [entry, is_new] = lanes_.try_emplace({lane, title}, lanes_.size() + 2);
  const std::string place = join(R"("pid":1,"tid":)", entry->second);
  if (is_new) {
    file_ << ",\n"
          << R"({"ph":"M",)" << place << R"(,"name":"thread_name","args":{"name":)" << as_json(title) << "}}";
  }
  file_ << ",\n"
        << R"({"ph":"X",)" << place << R"(,"name":)" << as_json(name) << R"(,"ts":)" << microseconds(begin)
        << R"(,"dur":)" << microseconds(end - begin) << '}';
}

void Timeline::add(const cl::Event& command, const std::string& title, const std::string& name) {
  if (!is_full()) commands_.push_back({command, title, name, gst_util_get_timestamp()});
  cl_int status = CL_QUEUED;
  while (!commands_.empty() && (clGetEventInfo(commands_.front().event(), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                               sizeof status, &status, nullptr) != CL_SUCCESS ||
                                status <= CL_COMPLETE)) {
    write_oldest_command();
  }
}

void Timeline::complete() {
  while (!commands_.empty()) write_oldest_command();
  const std::string_view ending = "]\n";
  file_ << ending << std::flush;
  file_.seekp(-static_cast<std::streamoff>(ending.size()), std::ios::cur);
  if (!file_) throw Error(GST_RESOURCE_ERROR_WRITE, join("Cannot write the timeline ", path_, ": ", g_strerror(errno)));
}

void Timeline::write_oldest_command() {
  const Command command = std::move(commands_.front());
  commands_.pop_front();
  try {
    command.event.wait();
    const cl::CommandQueue queue = command.event.getInfo<CL_EVENT_COMMAND_QUEUE>();
    // A device has a clock of its own. No command is seen before it is queued, so the least difference is the truest.
    const auto difference = GST_CLOCK_DIFF(command.event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(), command.seen);
    GstClockTimeDiff& offset = clock_offsets_.try_emplace(queue.getInfo<CL_QUEUE_DEVICE>()(), difference).first->second;
    offset = std::min(offset, difference);

    const cl_ulong start = command.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    GstClockTime& busy_until = busy_until_[queue()];
    const GstClockTime begin = std::max<GstClockTime>(start + offset, busy_until);
    busy_until = begin + std::max(command.event.getProfilingInfo<CL_PROFILING_COMMAND_END>(), start) - start;
    add(queue(), command.title, command.name, begin, busy_until);
  } catch (const cl::Error&) {
    // The stream reports a command that failed.
  }
}

}  // namespace gstcl
