// Results as a Markdown table with aligned columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gstcl {

// Empty where a peer is absent, and then printed as a dash.
using Figure = std::optional<double>;

std::string fixed(Figure value, int decimals);
// At least three significant digits.
std::string number(Figure value);
std::string times(Figure numerator, Figure denominator);
std::string percent(double share);

class Table {
 public:
  Table(std::string title, std::vector<std::string> header) : title_(std::move(title)), rows_{std::move(header)} {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  void print() const;

 private:
  std::string title_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace gstcl
