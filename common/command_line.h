// GLib's option parser, in terms of std::string.
#pragma once

#include <glib.h>

#include <string>
#include <vector>

namespace gstcl {

// Fills in `entries`, which end with an empty one, and returns the words that are no options. Exits on --help.
std::vector<std::string> parse_command_line(char** argv, const char* usage, const std::string& summary,
                                            const GOptionEntry* entries);

// Both free what GLib gave, which may be NULL.
std::vector<std::string> take_words(gchar** words);
void take_if_given(gchar* given, std::string& setting);

}  // namespace gstcl
