// What the long checks share.
#pragma once

#include <dlfcn.h>

#include <iostream>
#include <string>
#include <vector>

#include "tests/check/support/check.h"
#include "tests/check/support/harness.h"
#include "tests/layers/guards.h"
#include "tests/programs.h"

namespace gstcl::test {

// Has the ICD loader put a layer before the driver, so call it before any element starts.
template <class Interface>
Interface& add_layer(const char* file, const char* entry_name) {
  const std::string path = built_file(file);
  const char* others = g_getenv("OPENCL_LAYERS");
  g_setenv("OPENCL_LAYERS", (others ? join(others, ':', path) : path).c_str(), TRUE);
  void* const library = dlopen(path.c_str(), RTLD_NOW);
  CHECK(library, dlerror());
  return *reinterpret_cast<Interface* (*)()>(dlsym(library, entry_name))();
}

inline layer::Guards& add_guards() {
  return add_layer<layer::Guards>("tests/layers/guards-layer.so", layer::kGuardsEntry);
}

// A harness would keep them all.
inline void drop_events(const Harness& harness) {
  for (const auto pull : {gst_harness_try_pull_event, gst_harness_try_pull_upstream_event}) {
    while (GstEvent* event = pull(harness.get())) gst_event_unref(event);
  }
}

// The main() of a check that takes positive numbers, whose defaults are `numbers`. A critical or a warning aborts.
inline int run_program(const std::vector<std::string>& arguments, const char* usage, std::vector<int> numbers,
                       bool (*passes)(const std::vector<int>&)) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    gint64 number = 0;
    if (i >= numbers.size() ||
        !g_ascii_string_to_signed(arguments[i].c_str(), 10, 1, 1'000'000'000, &number, nullptr)) {
      std::cerr << "Cannot use \"" << arguments[i] << "\". Usage, with numbers from 1 to 1000000000: tests/long/"
                << usage << '\n';
      return 2;
    }
    numbers[i] = number;
  }
  gst_init(nullptr, nullptr);
  g_log_set_always_fatal(static_cast<GLogLevelFlags>(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING));
  try {
    return passes(numbers) ? 0 : 1;
  } catch (const std::exception& failure) {
    std::cout << failure.what() << '\n';
    return 1;
  }
}

}  // namespace gstcl::test
