#pragma once

#include <cmath>
#include <initializer_list>
#include <iterator>
#include <random>

namespace gstcl::test {

// Random choices that follow from a seed. The standard's distributions would differ between libraries.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  // Both ends are included.
  int between(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }
  bool one_in(int count) { return between(1, count) == 1; }
  // In hundredths, so that its text is the same number.
  double real(double least, double most) { return between(std::lround(100 * least), std::lround(100 * most)) / 100.0; }
  // As likely from 1 to 10 as from 10 to 100.
  double of_any_magnitude(double least, double most) {
    return std::round(100 * least * std::pow(most / least, between(0, 1000) / 1000.0)) / 100;
  }

  template <class List>
  const auto& pick(const List& list) {
    return std::data(list)[between(0, static_cast<int>(std::size(list)) - 1)];
  }
  template <class Item>
  Item pick(std::initializer_list<Item> list) {
    return pick<std::initializer_list<Item>>(list);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace gstcl::test
