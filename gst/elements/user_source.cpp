#include "gst/elements/user_source.h"

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "gst/base/error.h"
#include "gst/base/owned.h"
#include "gst/lens/file.h"

namespace gstcl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestSource = size_t{1} << 20;
constexpr size_t kDeepestInclude = 32;

// Comments, literals and spliced lines are matched only to be passed over.
constexpr const char* kTokens = R"re(
    /\*.*?(?:\*/|\z) | //(?:[^\n\\]++|\\.)*+ | "(?:[^"\n\\]++|\\.)*+" | '(?:[^'\n\\]++|\\.)*+' | \\\n
  | (?<newline>\n)
  | \# (?&gap) (?: (?<include>include\w*|import)\b (?&gap) (?:"(?<file>[^"\n]+)")?
                 | (?<once>pragma (?&gap) once)\b
                 | (?<branch>else|elif|endif)\b )
  (?(DEFINE) (?<gap>(?:[ \t]|\\\n|/\*.*?\*/)*+)) )re";

using Regex = std::unique_ptr<GRegex, decltype(&g_regex_unref)>;

Regex regex(const char* pattern) {
  const auto flags = static_cast<GRegexCompileFlags>(G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_EXTENDED);
  return {g_regex_new(pattern, flags, {}, nullptr), g_regex_unref};
}

std::string literal(const std::string& text) {
  return join('"', Owned<gchar>(g_strescape(text.c_str(), "")).get(), '"');
}

std::string plain_lines(const std::string& bytes) {
  if (bytes.find('\0') != std::string::npos) lens::fail("it holds zero bytes: save it as UTF-8 text, not as UTF-16");
  const char* text = bytes.c_str() + (bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
  return Owned<gchar>(g_regex_replace_literal(regex(R"(\r\n?)").get(), text, -1, 0, "\n", {}, nullptr)).get();
}

class Expansion {
 public:
  void add(const std::string& lines, const fs::path& path) {
    lens::limit_size(bytes_read_ += lines.size(), kLargestSource);
    const std::string name = literal(path);
    text += join("#line 1 ", name, '\n');
    size_t copied = 0;
    int line = 1, open_guards = 0;
    bool has_lost_count = false;

    GMatchInfo* match = nullptr;
    g_regex_match(tokens_.get(), lines.c_str(), {}, &match);
    const std::unique_ptr<GMatchInfo, decltype(&g_match_info_free)> owner(match, g_match_info_free);
    const auto part = [&](const char* group) {
      const Owned<gchar> found(g_match_info_fetch_named(match, group));
      return std::string(found ? found.get() : "");
    };
    for (; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
      gint start = 0, end = 0;
      g_match_info_fetch_pos(match, 0, &start, &end);
      text.append(lines, copied, start - copied);
      copied = end;
      if (!part("include").empty()) {
        include(part("file"), path);
        text += join("\n#line ", line, ' ', name, '\n');
      } else if (!part("once").empty()) {
        const std::string guard = join("GST_CL_ONCE_", g_str_hash(identity(path).c_str()));
        text += join("#ifndef ", guard, "\n#define ", guard, "\n#line ", line, '\n');
        ++open_guards;
      } else {
        text.append(lines, start, end - start);
      }
      line += static_cast<int>(std::count(lines.begin() + start, lines.begin() + end, '\n'));
      // The compiler counts the lines of an include in a branch that it skips, but skips its #line.
      has_lost_count |= !part("branch").empty();
      if (!part("newline").empty() && std::exchange(has_lost_count, false))
        text += join("#line ", line, ' ', name, '\n');
    }
    text.append(lines, copied).append("\n\n");
    while (open_guards-- > 0) text += "#endif\n";
  }

  std::string text;

 private:
  static fs::path identity(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(path, ignored);
  }

  // A fault becomes an #error, which counts only in a branch that the compiler takes.
  void include(const std::string& file, const fs::path& parent) {
    const fs::path path = parent.parent_path() / file;
    // The second time round, a file's guard hides all of it.
    if (std::count(open_files_.begin(), open_files_.end(), identity(path)) > 0) return;
    std::string lines;
    try {
      if (file.empty()) lens::fail("an include needs a file name in double quotes");
      if (open_files_.size() == kDeepestInclude) lens::fail("includes are nested more than ", kDeepestInclude, " deep");
      lines = lens::blaming("cannot include " + path.string(),
                            [&] { return plain_lines(lens::read_file(path, kLargestSource)); });
    } catch (const std::runtime_error& fault) {
      text += "#error " + literal(fault.what());
      return;
    }
    open_files_.push_back(identity(path));
    add(lines, path);
    open_files_.pop_back();
  }

  const Regex tokens_ = regex(kTokens);
  std::vector<fs::path> open_files_;
  size_t bytes_read_ = 0;
};

template <class Read>
UserSource expanded(const std::string& origin, const std::string& path, const Read& read) {
  try {
    Expansion expansion;
    expansion.add(plain_lines(read()), path);
    return {origin, std::move(expansion.text)};
  } catch (const std::runtime_error& fault) {
    throw Error(GST_RESOURCE_ERROR_SETTINGS, join(origin, ": ", fault.what()));
  }
}

}  // namespace

UserSource UserSource::from_file(const std::string& path) {
  return expanded(lens::file_origin("Kernel file", path), path, [&] { return lens::read_file(path, kLargestSource); });
}

UserSource UserSource::from_text(const std::string& text) {
  return expanded("Kernel source", "source", [&] { return text; });
}

}  // namespace gstcl
