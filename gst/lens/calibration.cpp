#include "gst/lens/calibration.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <system_error>

#include "gst/lens/fault.h"
#include "gst/lens/ros.h"
#include "gst/lens/yaml.h"

namespace gstcl::lens {
namespace {

constexpr uintmax_t kLargestFile = uintmax_t{256} * 1024;  // a real one has under 1 KiB

std::string read_file(const std::string& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) fail(error.message());
  if (is_directory(status)) fail("it is a directory");
  if (!is_regular_file(status)) fail("it is not a regular file");  // a pipe could block for ever
  const uintmax_t size = std::filesystem::file_size(path);
  if (size > kLargestFile) fail("it is too large: ", size, " bytes, and the limit is ", kLargestFile);
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(std::generic_category().message(errno));
  return {std::istreambuf_iterator<char>(file), {}};
}

Lens read_any_dialect(const std::string& text) {
  const YAML::Node document = parse_yaml(text);
  if (document.IsNull()) fail("it is empty");
  if (is_ros_yaml(document)) return read_ros_yaml(document);
  fail("it is not ROS camera_info YAML with a camera_matrix and a projection_matrix, the only format that is read");
}

}  // namespace

Lens read_calibration(const std::string& path) {
  const std::string origin = "Calibration \"" + path + "\"";
  try {
    Lens lens = read_any_dialect(read_file(path));
    lens.origin = origin;
    return lens;
  } catch (const YAML::Exception& fault) {
    fail(origin, ": it is cut short, damaged or not ROS camera_info YAML (line ", fault.mark.line + 1, ": ",
         excerpt(fault.msg), ")");
  } catch (const std::runtime_error& fault) {
    fail(origin, ": ", fault.what());
  }
}

}  // namespace gstcl::lens
