#include "tests/check/support/objects.h"

#include "tests/check/support/check.h"

namespace gstcl::test {

Owned<GstBuffer> buffer_of(const Bytes& bytes) {
  return Owned<GstBuffer>(bytes.empty() ? gst_buffer_new() : gst_buffer_new_memdup(bytes.data(), bytes.size()));
}

Bytes bytes_of(GstBuffer* buffer) {
  GstMapInfo map;
  CHECK(gst_buffer_map(buffer, &map, GST_MAP_READ));
  Bytes bytes(map.data, map.data + map.size);
  gst_buffer_unmap(buffer, &map);
  return bytes;
}

Owned<GstCaps> parse_caps(const std::string& text) {
  Owned<GstCaps> caps(gst_caps_from_string(text.c_str()));
  CHECK(caps, text);
  return caps;
}

Owned<GstCaps> caps_into(GstElement* element) {
  Owned<GstCaps> caps(gst_pad_get_current_caps(pad_of(element, "sink")));
  CHECK(caps);
  return caps;
}

std::vector<GParamSpec*> properties_of(GstElement* element) {
  guint count = 0;
  g_autofree GParamSpec** specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(element), &count);
  return {specs, specs + count};
}

void set_property(GstElement* element, const char* name, const std::string& value) {
  CHECK(g_object_class_find_property(G_OBJECT_GET_CLASS(element), name), name);
  gst_util_set_object_arg(G_OBJECT(element), name, value.c_str());
}

std::string device_of(GstElement* element) {
  const Owned<GstStructure> stats(get_property<GstStructure*>(element, "stats"));
  const char* name = gst_structure_get_string(stats.get(), "device");
  CHECK(name && *name);
  return name;
}

GstElement* child_of(GstElement* bin, const std::string& name) {
  GstElement* child = gst_bin_get_by_name(GST_BIN(bin), name.c_str());
  CHECK(child, name);
  gst_object_unref(child);
  return child;
}

GstPad* pad_of(GstElement* element, const char* name) {
  GstPad* pad = gst_element_get_static_pad(element, name);
  CHECK(pad, name);
  gst_object_unref(pad);
  return pad;
}

}  // namespace gstcl::test
