#include "gst/tracer/account.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <set>

#include "gst/base/error.h"

namespace gstcl {
namespace {

using Line = std::array<std::string, 10>;

const Line kHeadings = {"element",    "frames",  "device ms/frame", "uploads",    "downloads",
                        "compile ms", "load ms", "start ms",        "fused with", "device"};
constexpr size_t kFirstNumber = 1, kLastNumber = 7;

std::string milliseconds(GstClockTime time, int decimals) {
  return join(std::fixed, std::setprecision(decimals), static_cast<double>(time) / GST_MSECOND);
}

Line line_for(const Account& account) {
  Line line = {account.name, "-", "-", join(account.uploads), join(account.downloads), "-", "-", "-", "-", "-"};
  if (!account.is_filter) return line;
  std::string fused;
  for (const Account* other : account.fused_with) fused += join(fused.empty() ? "" : ",", other->name);
  return {line[0],
          join(account.frames),
          milliseconds(account.device_time, 4),
          line[3],
          line[4],
          milliseconds(account.compile_time, 1),
          milliseconds(account.load_time, 1),
          milliseconds(account.start_time, 1),
          fused.empty() ? "-" : fused,
          account.device.empty() ? "-" : account.device};
}

std::string in_columns(const std::vector<Line>& lines) {
  std::array<int, std::tuple_size_v<Line>> widths = {};
  for (const Line& line : lines) {
    for (size_t i = 0; i + 1 < line.size(); ++i) widths[i] = std::max(widths[i], static_cast<int>(line[i].size()));
  }
  std::string text;
  for (const Line& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      text += join("  ", i >= kFirstNumber && i <= kLastNumber ? std::right : std::left, std::setw(widths[i]), line[i]);
    }
    text += '\n';
  }
  return text;
}

// The nearest element from `account` on that uploads.
const Account* next_upload(const Account* account, std::set<const Account*>& seen) {
  if (!seen.insert(account).second) return nullptr;
  if (account->uploads > 0) return account;
  for (const Account* next : account->feeds) {
    if (const Account* found = next_upload(next, seen)) return found;
  }
  return nullptr;
}

}  // namespace

std::string report(const std::string& pipeline, const std::vector<const Account*>& accounts) {
  if (std::none_of(accounts.begin(), accounts.end(), [](const Account* account) { return account->is_filter; }))
    return "";
  std::vector<Line> lines = {kHeadings};
  std::string notes;
  for (const Account* account : accounts) {
    if (account->is_filter || account->uploads > 0 || account->downloads > 0) lines.push_back(line_for(*account));
    std::set<const Account*> seen;
    if (const Account* uploader = account->downloads > 0 ? next_upload(account, seen) : nullptr) {
      notes += join("  ", account->name, " forced ", account->downloads, " downloads in mid-chain; ", uploader->name,
                    " uploaded the frames again\n");
    }
  }
  return join("clstats: ", pipeline, '\n', in_columns(lines), notes);
}

}  // namespace gstcl
