// Carrying on after a fault, so that it does not cost the other figures.
#pragma once

#include <CL/opencl.hpp>
#include <functional>
#include <iostream>

namespace gstcl {

// Reports the fault, if there is one, after `prefix`.
inline bool succeeds(const std::function<void()>& work, const std::string& prefix = "") {
  try {
    work();
    return true;
  } catch (const cl::Error& fault) {
    std::cerr << "Error: " << prefix << fault.what() << " returned " << fault.err() << '\n';
  } catch (const std::exception& fault) {
    std::cerr << "Error: " << prefix << fault.what() << '\n';
  }
  return false;
}

}  // namespace gstcl
