#include "tests/benchmarks/support/gate.h"

#include "tests/benchmarks/support/spy.h"

namespace gstcl {

int Gate::copies(double host_ms) {
  constexpr double kBytesPerMs = 3e9;
  return static_cast<int>(host_ms * kBytesPerMs / kBytes) + 2;
}

double Gate::ms_of(double host_ms, const std::function<void()>& queue) const {
  cl::Event before, after;
  for (int i = 1; i < copies(host_ms); ++i) copy_.launch();
  copy_.launch(&before);
  copy_.queue.flush();
  {
    const spy::Diversion diversion(copy_.queue);
    queue();
  }
  copy_.launch(&after);
  copy_.queue.finish();
  const cl_ulong start = before.getProfilingInfo<CL_PROFILING_COMMAND_END>();
  return static_cast<double>(after.getProfilingInfo<CL_PROFILING_COMMAND_START>() - start) / 1e6;
}

}  // namespace gstcl
