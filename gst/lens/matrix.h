// The little 3x3 algebra that lenses need.
#pragma once

#include <array>
#include <cstddef>

namespace gstcl::lens {

using Vector3 = std::array<double, 3>;
using Matrix3 = std::array<double, 9>;  // row by row
inline constexpr Matrix3 kIdentity = {1, 0, 0, 0, 1, 0, 0, 0, 1};

inline Vector3 transform(const Matrix3& m, double x, double y) {
  return {m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5], m[6] * x + m[7] * y + m[8]};
}

inline Matrix3 product(const Matrix3& a, const Matrix3& b) {
  Matrix3 result{};
  for (size_t row = 0; row < 3; ++row)
    for (size_t column = 0; column < 3; ++column)
      for (size_t k = 0; k < 3; ++k) result[3 * row + column] += a[3 * row + k] * b[3 * k + column];
  return result;
}

inline double cofactor(const Matrix3& m, size_t row, size_t column) {
  const auto at = [&](size_t down, size_t right) { return m[3 * ((row + down) % 3) + (column + right) % 3]; };
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

inline double determinant(const Matrix3& m) {
  return m[0] * cofactor(m, 0, 0) + m[1] * cofactor(m, 0, 1) + m[2] * cofactor(m, 0, 2);
}

inline Matrix3 inverse(const Matrix3& m) {
  Matrix3 result{};
  for (size_t i = 0; i < result.size(); ++i) result[i] = cofactor(m, i % 3, i / 3) / determinant(m);
  return result;
}

}  // namespace gstcl::lens
