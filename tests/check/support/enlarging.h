// For a sink that reads through a source whose frames are not the size of its input.
#pragma once

#include "tests/check/support/files.h"
#include "tests/check/support/filtering.h"
#include "tests/check/support/map_files.h"

namespace gstcl::test {

// `element` gives the same bytes fused with an enlarging remap and a tone curve as it does after them.
inline void check_fuses_with_enlarging(const std::string& element) {
  std::vector<float> positions;
  for (int y = 0; y < 71; ++y) {
    for (int x = 0; x < 467; ++x) positions.insert(positions.end(), {x / 7.0F, y / 2.0F});
  }
  TempDir dir;
  const std::string before = join("clremap map-x=", dir.write("map.npy", npy("<f4", "71, 467, 2", positions)),
                                  " ! clautogamma mode=fixed gamma=0.3");
  const Picture input("GRAY8", kSmall, noise);
  const Picture expected = filter(element, filter(before, input));
  CHECK(expected.planes[0].samples != Plane(expected.size()).samples);
  check_same(filter(before + " ! " + element, input), expected);
}

}  // namespace gstcl::test
