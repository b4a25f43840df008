// The 2-D Fourier transform of a frame, by VkFFT.
#pragma once

#include "gst/filter/pass.h"

namespace gstcl {

// For frames of one size. It works in place, in a buffer of its own so it serves one track.
class Fourier {
 public:
  // Waits for the programs. `real_bytes` is the size of a float or of a double.
  Fourier(const ContextRef& context, Size frame, size_t real_bytes);
  ~Fourier();

  void launch(Pass& pass) const;

  const Size frame;
  // Whether each sample goes in as a pair of reals, or as one. A frame one pixel wide needs a second column of zeros.
  const bool takes_complex;
  // The bins from column 0 to the middle, as pairs of reals. Rows are padded to a multiple of 16 bins.
  const Image bins;
  const std::shared_ptr<ForeignPrograms> programs = std::make_shared<ForeignPrograms>();

 private:
  struct Application;
  std::unique_ptr<Application> application_;
};

}  // namespace gstcl
