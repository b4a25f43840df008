#include "gst/filter/caps.h"

#include "gst/cl/memory.h"

namespace gstcl {
namespace {

std::string caps_of(const std::string& formats) {
  return join("video/x-raw, format=(string){ ", formats, " }, width=[1, ", kMaxSide, "], height=[1, ", kMaxSide,
              "], framerate=", GST_VIDEO_FPS_RANGE);
}

std::string after_rgb_formats(const std::string& others) {
  std::string formats;
  for (const std::string& format : rgb_formats()) formats += join(format, ", ");
  return formats + others;
}

std::string video_caps(const std::string& more_formats = "") {
  return caps_of(after_rgb_formats("RGBA64_LE, NV12, I420, GRAY8, GRAY16_LE" + more_formats));
}

std::string convertible_caps() {
  std::string formats = ", YUY2, UYVY";
  for (const raw::Format& format : raw::formats()) {
    if (!format.is_bayer && format.name != "GRAY8" && format.name != "GRAY16_LE") formats += ", " + format.name;
  }
  return video_caps(formats);
}

std::string caps_text(Input kind) {
  if (kind == Input::video) return video_caps();
  if (kind == Input::grey) return caps_of("GRAY8");
  if (kind == Input::grey_or_rgb) return caps_of(after_rgb_formats("GRAY8"));
  if (kind == Input::bayer) return raw::bayer_caps();
  return kind == Input::convertible ? convertible_caps() : join(convertible_caps(), "; ", raw::bayer_caps());
}

Owned<GstCaps> without_fields(GstCaps* caps, std::initializer_list<const char*> names) {
  Owned<GstCaps> rest(gst_caps_copy(caps));
  for (guint i = 0; i < gst_caps_get_size(rest.get()); ++i) {
    for (const char* name : names) gst_structure_remove_field(gst_caps_get_structure(rest.get(), i), name);
  }
  return rest;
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

Input output_of(Input kind) { return kind == Input::bayer || kind == Input::convertible ? Input::video : kind; }

Owned<GstCaps> template_caps(Input kind) {
  const Owned<GstCaps> plain(gst_caps_from_string(caps_text(kind).c_str()));
  return in_either_memory(plain.get());
}

Owned<GstCaps> caps_across(GstCaps* caps, Input from, Input to) {
  if (gst_caps_is_any(caps)) return template_caps(to);
  Owned<GstCaps> other(gst_caps_copy(caps));
  if (from != to) other = without_fields(caps, {"format", "colorimetry", "chroma-site", "bpp"});
  for (guint i = 0; from != to && i < gst_caps_get_size(other.get()); ++i) {
    gst_structure_set_name(gst_caps_get_structure(other.get(), i),
                           to == Input::bayer ? "video/x-bayer" : "video/x-raw");
  }
  if (from == Input::convertible || to == Input::convertible) {
    other = without_fields(other.get(), {"width", "height", "pixel-aspect-ratio"});
    // A source that has the choice then picks what needs no conversion.
    if (to == Input::convertible) other.reset(gst_caps_merge(gst_caps_copy(caps), other.release()));
  }
  return Owned<GstCaps>(
      gst_caps_intersect_full(in_either_memory(other.get()).get(), template_caps(to).get(), GST_CAPS_INTERSECT_FIRST));
}

Owned<GstCaps> at_any_size(GstCaps* caps) {
  Owned<GstCaps> any(gst_caps_copy(caps));
  gst_caps_set_simple(any.get(), "width", GST_TYPE_INT_RANGE, 1, kMaxSide, "height", GST_TYPE_INT_RANGE, 1, kMaxSide,
                      nullptr);
  return any;
}

Size size_of(GstCaps* caps) {
  Size size;
  gst_structure_get(gst_caps_get_structure(caps, 0), "width", G_TYPE_INT, &size.width, "height", G_TYPE_INT,
                    &size.height, nullptr);
  return size;
}

Owned<GstCaps> preferring(GstCaps* candidates, GstCaps* wanted) {
  Owned<GstCaps> exact(gst_caps_intersect_full(candidates, wanted, GST_CAPS_INTERSECT_FIRST));
  return gst_caps_is_empty(exact.get()) ? Owned<GstCaps>(gst_caps_ref(candidates)) : std::move(exact);
}

bool downstream_takes_size(GstElement* element, Size size) {
  const Owned<GstCaps> sized = at_size(template_caps(Input::video).get(), size);
  const Owned<GstCaps> taken(gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(element), sized.get()));
  return !gst_caps_is_empty(taken.get());
}

Owned<GstCaps> choose_format(GstCaps* candidates, const std::vector<FormatNames>& preferred) {
  for (const FormatNames& formats : preferred) {
    if (Owned<GstCaps> chosen = first_with(candidates, formats)) return chosen;
  }
  return Owned<GstCaps>(gst_caps_copy_nth(candidates, 0));
}

Owned<GstCaps> fixated(Owned<GstCaps> caps) {
  caps.reset(gst_caps_fixate(caps.release()));
  state_yuv_defaults(caps.get());
  return caps;
}

Owned<GstCaps> Operation::output_caps(GstCaps* input, GstCaps* candidates) {
  const Size wanted = output_size(size_of(input));
  const std::vector<FormatNames> preferred = preferred_formats(input);
  Owned<GstCaps> chosen = choose_format(preferring(candidates, at_size(candidates, wanted).get()).get(), preferred);
  GstStructure* fields = gst_caps_get_structure(chosen.get(), 0);
  gst_structure_fixate_field_nearest_int(fields, "width", wanted.width);
  gst_structure_fixate_field_nearest_int(fields, "height", wanted.height);
  return preferred.empty() ? Owned<GstCaps>(gst_caps_fixate(chosen.release())) : fixated(std::move(chosen));
}

}  // namespace gstcl
