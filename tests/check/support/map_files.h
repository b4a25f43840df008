// Files that hold dense maps.
#pragma once

#include <string>
#include <vector>

namespace gstcl::test {

// As numpy.save writes it. `type` is such as <f4 and `shape` such as "3, 4".
template <class Item>
std::string npy(const std::string& type, const std::string& shape, const std::vector<Item>& items,
                bool is_fortran = false) {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + (is_fortran ? "True" : "False") + ", 'shape': (" + shape + "), }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\1\0\x76\0", 10) + header + '\n' +
         std::string(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
}

}  // namespace gstcl::test
