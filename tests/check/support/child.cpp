#include "tests/check/support/child.h"

#include <iostream>

#include "tests/check/support/check.h"
#include "tests/check/support/cl_calls.h"
#include "tests/check/support/pipeline.h"

namespace gstcl::test {

ChildReport run_in_child(const std::string& launch_line, const std::map<std::string, std::string>& environment) {
  gchar** variables = g_get_environ();
  for (const auto& [name, value] : environment)
    variables = g_environ_setenv(variables, name.c_str(), value.c_str(), TRUE);
  const Owned<gchar> self(g_file_read_link("/proc/self/exe", nullptr));
  const char* arguments[] = {self.get(), kChildOption, launch_line.c_str(), nullptr};
  gchar *output = nullptr, *errors = nullptr;
  int status = 0;
  const bool ran = g_spawn_sync(nullptr, const_cast<gchar**>(arguments), variables, G_SPAWN_DEFAULT, nullptr, nullptr,
                                &output, &errors, &status, nullptr);
  g_strfreev(variables);
  CHECK(ran);
  std::istringstream lines(Owned<gchar>(output).get());
  ChildReport report;
  report.printed_errors = Owned<gchar>(errors).get();
  CHECK(status == 0, "wait status ", status, " after printing ", lines.str(), report.printed_errors);

  for (std::string key, value; lines >> key && std::getline(lines.ignore(), value);) {
    if (key == "error") report.messages.errors.push_back(value);
    if (key == "warning") report.messages.warnings.push_back(value);
    if (key == "from-source") report.programs_from_source = std::stoi(value);
    if (key == "from-binary") report.programs_from_binary = std::stoi(value);
  }
  return report;
}

void run_as_child(const std::string& launch_line) {
  Pipeline pipeline(launch_line);
  const Messages& messages = pipeline.run();
  for (const std::string& error : messages.errors) std::cout << "error " << error << '\n';
  for (const std::string& warning : messages.warnings) std::cout << "warning " << warning << '\n';
  std::cout << "from-source " << calls_so_far()[Call::source] << "\nfrom-binary " << calls_so_far()[Call::binary]
            << '\n';
}

}  // namespace gstcl::test
