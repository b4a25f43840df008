// Makes a chosen OpenCL call fail, and counts references. Retaining and releasing never fail.

#include "tests/layers/faults.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <tuple>

#include "tests/layers/layer.h"

namespace gstcl::layer {
namespace {

struct State final : Faults {
  void await(const Fault& next) override {
    const std::lock_guard lock(mutex);
    fault = next;
    is_struck = false;
    counts.clear();
    failed.clear();
  }
  bool has_struck() override { return locked(is_struck); }
  std::map<std::string, int> calls() override { return locked(counts); }
  std::map<std::string, int> references() override { return locked(held); }

  template <class T>
  T locked(const T& member) {
    const std::lock_guard lock(mutex);
    return member;
  }

  // Counts a call, and returns whether it is to fail in that way.
  bool strikes(const char* call, bool can_fail_later) {
    const std::lock_guard lock(mutex);
    const bool is_due =
        ++counts[call] == fault.number && fault.call == call && (can_fail_later || fault.failure != Failure::later);
    is_struck |= is_due;
    return is_due || (is_struck && fault.failure == Failure::for_good);
  }

  void hold(const char* kind, int change) {
    const std::lock_guard lock(mutex);
    if ((held[kind] += change) == 0) held.erase(kind);
  }

  bool any_failed(cl_uint count, const cl_event* events, cl_command_queue queue = nullptr) {
    const std::lock_guard lock(mutex);
    return failed.contains(queue) ||
           std::any_of(events, events + count, [&](cl_event event) { return failed.contains(event); });
  }

  // A new object may have the address of one that is gone.
  void mark(const void* object, bool has_failed) {
    const std::lock_guard lock(mutex);
    has_failed ? void(failed.insert(object)) : void(failed.erase(object));
  }

  std::mutex mutex;  // guards all below
  Fault fault;
  bool is_struck = false;
  std::map<std::string, int> counts, held;
  std::set<const void*> failed;  // events, and the queues that they were on
};

State& state = *new State;

template <class T>
constexpr const char* kKind = nullptr;
template <>
constexpr const char* kKind<cl_context> = "context";
template <>
constexpr const char* kKind<cl_command_queue> = "queue";
template <>
constexpr const char* kKind<cl_mem> = "buffer";
template <>
constexpr const char* kKind<cl_program> = "program";
template <>
constexpr const char* kKind<cl_kernel> = "kernel";
template <>
constexpr const char* kKind<cl_event> = "event";

// The last of the arguments with that type, or else zero.
template <class T, class... Arguments>
T last_of(Arguments... arguments) {
  T found{};
  (..., [&] {
    if constexpr (std::is_same_v<T, Arguments>) found = arguments;
  }());
  return found;
}

template <class Result, class... Arguments>
Result refuse(cl_int status, Arguments... arguments) {
  if constexpr (std::is_pointer_v<Result>) {
    if (auto* error = last_of<cl_int*>(arguments...)) *error = status;
    return nullptr;
  } else {
    return status;
  }
}

template <auto Member, class Result, class... Arguments>
Result enqueue(const char* name, Arguments... arguments) {
  auto* const queue = last_of<cl_command_queue>(arguments...);
  const auto* const waits = last_of<const cl_event*>(arguments...);
  const cl_uint wait_count = waits ? last_of<cl_uint>(arguments...) : 0;
  auto* const event = last_of<cl_event*>(arguments...);
  const bool strikes = state.strikes(name, true);
  if (const Failure failure = state.locked(state.fault).failure; strikes && failure != Failure::later) {
    // A lost device's mappings go with it, but this driver would keep the buffer of each.
    if (failure == Failure::for_good && std::string_view(name).ends_with("UnmapMemObject")) {
      driver.clEnqueueUnmapMemObject(queue, last_of<cl_mem>(arguments...), last_of<void*>(arguments...), wait_count,
                                     waits, nullptr);
      driver.clFinish(queue);
    }
    return refuse<Result>(CL_OUT_OF_RESOURCES, arguments...);
  }

  const bool fails = strikes || state.any_failed(wait_count, waits, queue);
  Result result{};
  if constexpr (std::is_pointer_v<Result>) {
    result = (driver.*Member)(arguments...);
  } else {
    const bool is_skipped = fails && !std::string_view(name).ends_with("UnmapMemObject");
    result = is_skipped ? driver.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event)
                        : (driver.*Member)(arguments...);
  }
  if (std::is_pointer_v<Result> ? !result : !!result) return result;
  state.mark(queue, fails);
  if (event) state.mark(*event, fails), state.hold("event", 1);
  return result;
}

template <auto Member, class Result, class... Arguments>
Result pass_on(const char* name, Arguments... arguments) {
  if (state.strikes(name, false)) return refuse<Result>(CL_OUT_OF_HOST_MEMORY, arguments...);
  const Result result = (driver.*Member)(arguments...);
  if constexpr (kKind<Result> != nullptr) {
    if (result) state.mark(result, false), state.hold(kKind<Result>, 1);
  }
  return result;
}

template <auto Member, class Result, class... Arguments>
void watch(const char* call, Result (*&entry)(Arguments...)) {
  static const char* const name = call;
  entry = [](Arguments... arguments) -> Result {
    if constexpr ((... || std::is_same_v<Arguments, cl_event*>)) {
      return enqueue<Member, Result>(name, arguments...);
    } else {
      return pass_on<Member, Result>(name, arguments...);
    }
  };
}

template <auto Member, int kChange, class Object>
void count(cl_int (*&entry)(Object)) {
  entry = [](Object object) {
    state.hold(kKind<Object>, kChange);
    return (driver.*Member)(object);
  };
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  const cl_int status = pass_on<&cl_icd_dispatch::clWaitForEvents, cl_int>("clWaitForEvents", count, events);
  // A lost device touches no memory any more, but this one is still at work.
  if (status != CL_SUCCESS) driver.clWaitForEvents(count, events);
  return state.any_failed(count, events) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}

cl_int event_info(cl_event event, cl_event_info name, size_t room, void* to, size_t* needed) {
  const cl_int status =
      pass_on<&cl_icd_dispatch::clGetEventInfo, cl_int>("clGetEventInfo", event, name, room, to, needed);
  if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && state.any_failed(1, &event)) {
    *static_cast<cl_int*>(to) = CL_OUT_OF_RESOURCES;
  }
  return status;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  const cl_int status = pass_on<&cl_icd_dispatch::clCreateKernelsInProgram, cl_int>("clCreateKernelsInProgram", program,
                                                                                    room, kernels, count);
  if (status == CL_SUCCESS && kernels) state.hold("kernel", static_cast<int>(count ? *count : room));
  return status;
}

}  // namespace

#define WATCH(call) watch<&cl_icd_dispatch::call>(#call, calls.call)
#define COUNT(kind)                                                 \
  count<&cl_icd_dispatch::clRetain##kind, 1>(calls.clRetain##kind); \
  count<&cl_icd_dispatch::clRelease##kind, -1>(calls.clRelease##kind)

void replace(cl_icd_dispatch& calls) {
  WATCH(clGetPlatformIDs), WATCH(clGetPlatformInfo), WATCH(clGetDeviceIDs), WATCH(clGetDeviceInfo);
  WATCH(clCreateContext), WATCH(clGetContextInfo), WATCH(clCreateCommandQueue), WATCH(clGetCommandQueueInfo);
  WATCH(clCreateBuffer), WATCH(clGetMemObjectInfo), WATCH(clSetMemObjectDestructorCallback);
  WATCH(clCreateProgramWithSource), WATCH(clCreateProgramWithBinary), WATCH(clBuildProgram);
  WATCH(clGetProgramInfo), WATCH(clGetProgramBuildInfo);
  WATCH(clCreateKernel), WATCH(clSetKernelArg), WATCH(clGetKernelInfo), WATCH(clGetKernelWorkGroupInfo);
  WATCH(clEnqueueReadBuffer), WATCH(clEnqueueWriteBuffer), WATCH(clEnqueueCopyBuffer), WATCH(clEnqueueCopyBufferRect);
  WATCH(clEnqueueMapBuffer), WATCH(clEnqueueUnmapMemObject), WATCH(clEnqueueNDRangeKernel), WATCH(clEnqueueMarker);
  WATCH(clEnqueueBarrierWithWaitList), WATCH(clGetEventProfilingInfo), WATCH(clFlush), WATCH(clFinish);
  calls.clWaitForEvents = wait_for_events;
  calls.clGetEventInfo = event_info;
  calls.clCreateKernelsInProgram = create_kernels;
  COUNT(Context);
  COUNT(CommandQueue);
  COUNT(MemObject);
  COUNT(Program);
  COUNT(Kernel);
  COUNT(Event);
}

extern "C" Faults* gst_cl_faults() { return &state; }

}  // namespace gstcl::layer
