#include "tests/check/support/bus.h"

#include "tests/check/support/check.h"

namespace gstcl::test {
namespace {

// Only ends a hang.
constexpr GstClockTime kPatience = 300 * GST_SECOND;

std::string first_line(GstMessage* message, void (*parse)(GstMessage*, GError**, gchar**)) {
  GError* error = nullptr;
  parse(message, &error, nullptr);
  const std::string text = Owned<GError>(error)->message;
  return text.substr(0, text.find('\n'));
}

void record(Messages& messages, GstMessage* message) {
  switch (GST_MESSAGE_TYPE(message)) {
    case GST_MESSAGE_ERROR:
      messages.errors.push_back(first_line(message, gst_message_parse_error));
      break;
    case GST_MESSAGE_WARNING:
      messages.warnings.push_back(first_line(message, gst_message_parse_warning));
      break;
    case GST_MESSAGE_ELEMENT:
      messages.from_elements.emplace_back(gst_structure_copy(gst_message_get_structure(message)));
      break;
    case GST_MESSAGE_HAVE_CONTEXT:
      ++messages.contexts_created;
      break;
    case GST_MESSAGE_EOS:
      messages.eos = true;
      break;
    default:
      break;
  }
}

std::string listed(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += join('"', line, "\" ");
  return text;
}

}  // namespace

void Messages::drain(GstBus* bus) {
  while (const Owned<GstMessage> message{gst_bus_pop(bus)}) record(*this, message.get());
}

void Messages::wait_for(GstBus* bus, GstMessageType types) {
  while (true) {
    const Owned<GstMessage> message(gst_bus_timed_pop(bus, kPatience));
    CHECK(message, "the pipeline hangs");
    record(*this, message.get());
    if (GST_MESSAGE_TYPE(message.get()) & (types | GST_MESSAGE_ERROR)) return;
  }
}

void Messages::check_clean() const {
  CHECK(errors.empty(), listed(errors));
  CHECK(warnings.empty(), listed(warnings));
}

void Messages::check_one_error(const std::vector<std::string>& parts) const {
  CHECK(errors.size() == 1, errors.size(), " errors ", listed(errors));
  check_mentions(errors[0], parts);
}

void Messages::check_one_warning(const std::vector<std::string>& parts) const {
  CHECK(errors.empty(), listed(errors));
  CHECK(warnings.size() == 1, warnings.size(), " warnings ", listed(warnings));
  check_mentions(warnings[0], parts);
}

}  // namespace gstcl::test
