#include "gst/filter/caps.h"

namespace gstcl {
namespace {

std::string video_caps() {
  std::string formats;
  for (const std::string& format : rgb_formats()) formats += join(format, ", ");
  return join("video/x-raw, format=(string){ ", formats, "RGBA64_LE, NV12, I420, GRAY8, GRAY16_LE }, width=[1, ",
              raw::kMaxSide, "], height=[1, ", raw::kMaxSide, "], framerate=", GST_VIDEO_FPS_RANGE);
}

Owned<GstCaps> in_either_memory(GstCaps* caps) {
  Owned<GstCaps> both(gst_caps_new_empty());
  for (const char* feature : {GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY, kMemoryFeature}) {
    GstCaps* copy = gst_caps_copy(caps);
    gst_caps_set_features_simple(copy, gst_caps_features_from_string(feature));
    both.reset(gst_caps_merge(both.release(), copy));
  }
  return both;
}

Owned<GstCaps> at_size(GstCaps* caps, Size size) {
  Owned<GstCaps> sized(gst_caps_copy(caps));
  gst_caps_set_simple(sized.get(), "width", G_TYPE_INT, size.width, "height", G_TYPE_INT, size.height, nullptr);
  return sized;
}

// The first of `formats` in the first of `candidates` that has one. Ordinary memory comes first.
Owned<GstCaps> first_with(GstCaps* candidates, const FormatNames& formats) {
  for (const char* feature : {GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY, kMemoryFeature}) {
    for (guint i = 0; i < gst_caps_get_size(candidates); ++i) {
      if (!gst_caps_features_contains(gst_caps_get_features(candidates, i), feature)) continue;
      const Owned<GstCaps> candidate(gst_caps_copy_nth(candidates, i));
      for (const std::string& format : formats) {
        Owned<GstCaps> chosen(gst_caps_copy(candidate.get()));
        gst_caps_set_simple(chosen.get(), "format", G_TYPE_STRING, format.c_str(), nullptr);
        if (gst_caps_can_intersect(chosen.get(), candidate.get())) return chosen;
      }
    }
  }
  return nullptr;
}

// An encoder then signals what the kernels wrote.
void state_yuv_defaults(GstCaps* caps) {
  GstVideoInfo info;
  if (!gst_video_info_from_caps(&info, caps) || !GST_VIDEO_INFO_IS_YUV(&info)) return;
  const Owned<GstCaps> full(gst_video_info_to_caps(&info));
  GstStructure* fields = gst_caps_get_structure(caps, 0);
  for (const char* name : {"colorimetry", "chroma-site"}) {
    const GValue* value = gst_structure_get_value(gst_caps_get_structure(full.get(), 0), name);
    if (value && !gst_structure_has_field(fields, name)) gst_structure_set_value(fields, name, value);
  }
}

}  // namespace

FormatNames rgb_formats() { return {"RGBx", "BGRx", "xRGB", "xBGR", "RGBA", "BGRA", "ARGB", "ABGR", "RGB", "BGR"}; }

Owned<GstCaps> template_caps(Input kind) {
  const Owned<GstCaps> plain(gst_caps_from_string((kind == Input::bayer ? raw::bayer_caps() : video_caps()).c_str()));
  return in_either_memory(plain.get());
}

Owned<GstCaps> caps_across(GstCaps* caps, Input from, Input to) {
  if (gst_caps_is_any(caps)) return template_caps(to);
  const Owned<GstCaps> other(gst_caps_copy(caps));
  for (guint i = 0; from != to && i < gst_caps_get_size(other.get()); ++i) {
    GstStructure* fields = gst_caps_get_structure(other.get(), i);
    gst_structure_set_name(fields, to == Input::bayer ? "video/x-bayer" : "video/x-raw");
    gst_structure_remove_fields(fields, "format", "colorimetry", "chroma-site", "bpp", nullptr);
  }
  return Owned<GstCaps>(
      gst_caps_intersect_full(in_either_memory(other.get()).get(), template_caps(to).get(), GST_CAPS_INTERSECT_FIRST));
}

Owned<GstCaps> at_any_size(GstCaps* caps) {
  Owned<GstCaps> any(gst_caps_copy(caps));
  gst_caps_set_simple(any.get(), "width", GST_TYPE_INT_RANGE, 1, raw::kMaxSide, "height", GST_TYPE_INT_RANGE, 1,
                      raw::kMaxSide, nullptr);
  return any;
}

Owned<GstCaps> nearest_to_size(GstCaps* candidates, Size wanted) {
  Owned<GstCaps> exact(
      gst_caps_intersect_full(candidates, at_size(candidates, wanted).get(), GST_CAPS_INTERSECT_FIRST));
  if (!gst_caps_is_empty(exact.get())) return exact;
  Owned<GstCaps> nearest(gst_caps_copy(candidates));
  for (guint i = 0; i < gst_caps_get_size(nearest.get()); ++i) {
    GstStructure* fields = gst_caps_get_structure(nearest.get(), i);
    gst_structure_fixate_field_nearest_int(fields, "width", wanted.width);
    gst_structure_fixate_field_nearest_int(fields, "height", wanted.height);
  }
  return nearest;
}

bool downstream_takes_size(GstElement* element, Size size) {
  const Owned<GstCaps> sized = at_size(template_caps(Input::video).get(), size);
  const Owned<GstCaps> taken(gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(element), sized.get()));
  return !gst_caps_is_empty(taken.get());
}

Owned<GstCaps> choose_output(GstCaps* candidates, const std::vector<FormatNames>& preferred) {
  for (const FormatNames& formats : preferred) {
    Owned<GstCaps> chosen = first_with(candidates, formats);
    if (!chosen) continue;
    chosen.reset(gst_caps_fixate(chosen.release()));
    state_yuv_defaults(chosen.get());
    return chosen;
  }
  return Owned<GstCaps>(gst_caps_fixate(gst_caps_ref(candidates)));
}

}  // namespace gstcl
