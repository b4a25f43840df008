#include "gst/lens/yaml.h"

#include <yaml-cpp/depthguard.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "gst/base/fault.h"

namespace gstcl::lens {
namespace {

// yaml-cpp has a limit of its own, but it first queues a token for every open bracket.
void limit_brackets(const std::string& text) {
  int depth = 0;
  for (const char c : text) {
    if (c == '[' || c == '{') ++depth;
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (depth > kDeepestNesting) fail("it is nested too deeply, past ", kDeepestNesting, " brackets");
  }
}

// Aliases can make a small file into a tree of any size, or into a loop.
void limit_aliases(const YAML::Node& document) {
  constexpr size_t kLargestTree = size_t{1} << 20;
  size_t size = 0;
  std::vector<YAML::Node> waiting;
  const auto count = [&](const YAML::Node& node) {
    size += 1 + node.Scalar().size();
    if (size > kLargestTree) fail("its aliases expand to more than ", kLargestTree, " bytes");
    if (node.size() > 0) waiting.push_back(node);
  };
  for (count(document); !waiting.empty();) {
    const YAML::Node parent = waiting.back();
    waiting.pop_back();
    for (const auto& child : parent) {
      if (parent.IsMap()) count(child.first);
      count(parent.IsMap() ? child.second : child);
    }
  }
}

std::string on_line(const YAML::Node& node) {
  return node.Mark().is_null() ? "" : " on line " + std::to_string(node.Mark().line + 1);
}

// Node::as<double> follows the global locale in yaml-cpp 0.7.
std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const char* const word_end = std::to_address(word.end());
  double number = 0;
  const auto [end, error] = std::from_chars(std::to_address(word.begin()), word_end, number);
  return error == std::errc() && end == word_end && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

void collect_numbers(const YAML::Node& node, const std::string& key, int levels, std::vector<double>& numbers) {
  if (node.IsSequence() && levels > 0) {
    for (const YAML::Node& item : node) collect_numbers(item, key, levels - 1, numbers);
    return;
  }
  if (!node.IsScalar()) fail(key, " lacks its numbers, so the file is cut short or damaged");
  std::istringstream words(node.Scalar());
  for (std::string word; words >> word;) {
    const std::optional<double> number = to_number(word);
    if (!number) fail(key, " holds \"", excerpt(word), '"', on_line(node), ", which is not a finite number");
    if (numbers.size() == kMostNumbers) fail(key, " has more than ", kMostNumbers, " numbers");
    numbers.push_back(*number);
  }
}

}  // namespace

std::string_view first_content(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with('#')) return text;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
}

YAML::Node parse_yaml(const std::string& text) {
  limit_brackets(text);
  try {
    const YAML::Node document = YAML::Load(text);
    limit_aliases(document);
    return document;
  } catch (const YAML::DeepRecursion& fault) {
    fail("it is nested too deeply, ", fault.depth(), " levels");
  } catch (const YAML::Exception& fault) {
    fail("it is cut short, damaged or of an unknown format (line ", fault.mark.line + 1, ": ", excerpt(fault.msg), ")");
  }
}

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const char c : name)
    if (c != '_' && c != '-' && c != ' ') plain += std::tolower(c, std::locale::classic());
  return plain;
}

std::vector<double> Entry::numbers() const {
  std::vector<double> numbers;
  collect_numbers(value.IsMap() ? find(value, {"data"}).value : value, key, 2, numbers);
  const Entry rows = find(value, {"rows"}), columns = find(value, {"cols"});
  if (rows.value.IsScalar() && columns.value.IsScalar()) {
    const double promised = rows.numbers(1)[0] * columns.numbers(1)[0];
    // More is no fault: older ROS calibrators write "cols: 5" above the rational model's 8 coefficients.
    if (static_cast<double>(numbers.size()) < promised)
      fail(key, " is cut short: it has ", numbers.size(), " of its ", promised, " numbers");
  }
  return numbers;
}

std::vector<double> Entry::numbers(size_t count) const {
  std::vector<double> all = numbers();
  if (all.size() != count) fail(key, " has ", all.size(), " numbers but needs ", count);
  return all;
}

Entry find(const YAML::Node& parent, Keys keys) {
  if (!parent.IsMap()) return {};
  for (const std::string_view key : keys) {
    const std::string wanted = plain_name(key);
    std::optional<Entry> found;
    for (const auto& entry : parent) {
      if (plain_name(entry.first.Scalar()) != wanted) continue;
      if (found) fail(found->key, " appears a second time", on_line(entry.first));
      found.emplace(Entry{excerpt(entry.first.Scalar()), entry.second});
    }
    if (found) return *found;
  }
  return {};
}

Entry require(const YAML::Node& parent, Keys keys) {
  Entry entry = find(parent, keys);
  if (!entry) fail(*keys.begin(), " is missing, so the file is cut short or incomplete");
  return entry;
}

}  // namespace gstcl::lens
