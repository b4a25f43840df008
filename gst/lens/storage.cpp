#include "gst/lens/storage.h"

#include <array>
#include <charconv>
#include <opencv2/core.hpp>

#include "gst/base/fault.h"
#include "gst/lens/yaml.h"

namespace gstcl::lens {
namespace {

constexpr int kMostOpeners = 8192;

// OpenCV's parsers recurse without a limit. Each level takes one of these characters, so their count bounds the stack.
void limit_openers(const std::string& text) {
  int openers = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i], next = text[i + 1];
    const bool is_list_dash = c == '-' && next != '.' && (next < '0' || next > '9');
    openers += c == '[' || c == '{' || c == '<' || c == ':' || is_list_dash;
    if (openers > kMostOpeners) fail("it is nested too deeply or has too many entries, past ", kMostOpeners);
  }
}

// A syntax error has "(line): cause" where the function's name belongs, and may have the file's text before that.
std::string cause_of(const cv::Exception& fault) {
  const size_t close = fault.func.rfind("): "), open = fault.func.rfind('(', close);
  if (close == std::string::npos || open == std::string::npos) return excerpt(fault.err);
  return "line " + excerpt(fault.func.substr(open + 1, close - open - 1) + fault.func.substr(close + 1));
}

template <class Read>
auto with_storage(const std::string& text, const Read& read) {
  limit_openers(text);
  if (text.find('\0') != std::string::npos) fail("it is damaged: it holds a zero byte");
  // The XML parser reads past the end of a file that stops inside a tag.
  if (first_content(text).starts_with('<') && text.rfind("</opencv_storage>") == std::string::npos)
    fail("it is cut short, or XML that OpenCV did not write: it lacks </opencv_storage>");
  try {
    const cv::FileStorage storage(std::string(first_content(text)) + '\n',
                                  cv::FileStorage::READ | cv::FileStorage::MEMORY);
    return read(storage.root());
  } catch (const cv::Exception& fault) {
    fail("it is cut short or damaged (", cause_of(fault), ")");
  } catch (const std::logic_error&) {
    fail("it is damaged: OpenCV cannot parse it");
  }
}

YAML::Node to_document(const cv::FileNode& node, int depth) {
  if (depth > kDeepestNesting) fail("it is nested too deeply, past ", kDeepestNesting, " levels");
  if (node.isString()) return YAML::Node(node.string());
  if (node.isInt() || node.isReal()) {
    std::array<char, 32> digits{};
    return YAML::Node(std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), node.real()).ptr));
  }
  YAML::Node converted;
  if (node.isMap()) {
    for (const cv::FileNode& entry : node) converted.force_insert(entry.name(), to_document(entry, depth + 1));
  } else if (node.isSeq()) {
    converted = YAML::Node(YAML::NodeType::Sequence);
    size_t count = 0;
    for (const cv::FileNode& item : node) {
      if (count++ > kMostNumbers) break;  // the corners of every view, which nothing reads
      converted.push_back(to_document(item, depth + 1));
    }
  }
  return converted;
}

}  // namespace

bool is_file_storage(const std::string& text) {
  const std::string_view content = first_content(text);
  if (content.starts_with('<')) return true;
  // People put OpenCV's header on other tools' YAML, which its parser often refuses.
  return (content.starts_with("%YAML") || content.starts_with('{')) && text.find("opencv-") != std::string::npos;
}

YAML::Node storage_as_document(const std::string& text) {
  return with_storage(text, [](const cv::FileNode& root) { return to_document(root, 0); });
}

std::map<std::string, cv::Mat> storage_matrices(const std::string& text) {
  return with_storage(text, [](const cv::FileNode& root) {
    std::map<std::string, cv::Mat> matrices;
    for (const cv::FileNode& node : root)
      if (node.isMap() && !node["dt"].empty()) node >> matrices[node.name()];
    return matrices;
  });
}

}  // namespace gstcl::lens
