#include "common/command_line.h"

#include <algorithm>
#include <clocale>

#include "common/pipeline.h"

namespace gstcl {

std::vector<std::string> parse_command_line(char** argv, const char* usage, const std::string& summary,
                                            const GOptionEntry* entries) {
  std::setlocale(LC_CTYPE, "");  // GLib reads and prints text in the locale's encoding
  GOptionContext* parser = g_option_context_new(usage);
  g_option_context_set_summary(parser, summary.c_str());
  g_option_context_add_main_entries(parser, entries, nullptr);
  gchar** left = g_strdupv(argv);
  GError* error = nullptr;
  g_option_context_parse_strv(parser, &left, &error);
  g_option_context_free(parser);
  std::vector<std::string> words = take_words(left);
  throw_if(error);
  words.erase(words.begin());
  std::erase(words, "--");
  return words;
}

std::vector<std::string> take_words(gchar** words) {
  std::vector<std::string> taken;
  for (gchar** word = words; word && *word; ++word) taken.emplace_back(*word);
  g_strfreev(words);
  return taken;
}

void take_if_given(gchar* given, std::string& setting) {
  if (const Owned<gchar> owned{given}) setting = given;
}

}  // namespace gstcl
