// How a test steers the layer of faults.cpp.
#pragma once

#include <map>
#include <string>

namespace gstcl::layer {

enum class Failure {
  once,      // the call returns an error
  for_good,  // and so does every call after it, as when a device is lost
  later,     // the call enqueues a command that ends in an error, as do those behind it
};

struct Fault {
  std::string call;
  int number = 0;  // among the calls of that name, from 1
  Failure failure = Failure::once;
};

class Faults {
 public:
  virtual ~Faults() = default;
  // Counts anew. A fault with no call never comes.
  virtual void await(const Fault& fault) = 0;
  virtual bool has_struck() = 0;
  virtual std::map<std::string, int> calls() = 0;
  // The references that the process holds, by kind of object. Kinds with none are left out.
  virtual std::map<std::string, int> references() = 0;
};

// The name of the layer's function that returns its Faults*.
inline constexpr const char* kFaultsEntry = "gst_cl_faults";

}  // namespace gstcl::layer
