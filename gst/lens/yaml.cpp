#include "gst/lens/yaml.h"

#include <yaml-cpp/depthguard.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "gst/lens/fault.h"

namespace gstcl::lens {
namespace {

constexpr int kDeepestBrackets = 64;

// yaml-cpp has a limit of its own, but it first queues a token for every open bracket.
void limit_brackets(const std::string& text) {
  int depth = 0;
  for (const char c : text) {
    if (c == '[' || c == '{') ++depth;
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (depth > kDeepestBrackets) fail("it is nested too deeply, past ", kDeepestBrackets, " brackets");
  }
}

}  // namespace

YAML::Node parse_yaml(const std::string& text) {
  limit_brackets(text);
  try {
    return YAML::Load(text);
  } catch (const YAML::DeepRecursion& fault) {
    fail("it is nested too deeply, ", fault.depth(), " levels");
  }
}

YAML::Node child(const YAML::Node& parent, std::string_view key) {
  if (!parent.IsMap()) return {};
  std::optional<YAML::Node> found;
  for (const auto& entry : parent) {
    if (entry.first.Scalar() != key) continue;
    if (found) fail(key, " appears a second time on line ", entry.first.Mark().line + 1);
    found.emplace(entry.second);
  }
  return found.value_or(YAML::Node());
}

double to_number(const YAML::Node& node, std::string_view name) {
  if (!node.IsScalar()) fail(name, " lacks a number");
  // Node::as<double> follows the global locale in yaml-cpp 0.7.
  std::string_view text = node.Scalar();
  if (text.starts_with('+')) text.remove_prefix(1);
  const char* const text_end = std::to_address(text.end());
  double number = 0;
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), text_end, number);
  if (error != std::errc() || end != text_end || !std::isfinite(number))
    fail(name, " holds \"", excerpt(node.Scalar()), "\" on line ", node.Mark().line + 1,
         ", which is not a finite number");
  return number;
}

std::vector<double> to_numbers(const YAML::Node& list, std::string_view name) {
  if (!list.IsSequence()) fail(name, " lacks its list of numbers");
  std::vector<double> numbers;
  for (const YAML::Node& node : list) numbers.push_back(to_number(node, name));
  return numbers;
}

}  // namespace gstcl::lens
