// Caps negotiation for all filters. Where a frame lives is decided by its memory and never by caps, so
// memory:CLMemory is allowed on every pad and preferred on none.
#pragma once

#include "gst/base/owned.h"
#include "gst/filter/operation.h"

namespace gstcl {

// The 8-bit RGB formats, the fastest first.
FormatNames rgb_formats();

// What the source pad of an element gives.
Input output_of(Input kind);
Owned<GstCaps> template_caps(Input kind);
// The caps possible on the other pad, of kind `to`, given `caps` on a pad of kind `from`.
Owned<GstCaps> caps_across(GstCaps* caps, Input from, Input to);
Owned<GstCaps> at_any_size(GstCaps* caps);
Size size_of(GstCaps* caps);
// What `candidates` have in common with `wanted`, or all of them if that is nothing.
Owned<GstCaps> preferring(GstCaps* candidates, GstCaps* wanted);
bool downstream_takes_size(GstElement* element, Size size);
// One of `candidates`, with its format fixed as Operation::preferred_formats() describes if any list has one.
Owned<GstCaps> choose_format(GstCaps* candidates, const std::vector<FormatNames>& preferred);
// Fixes all fields, and states YUV's defaults, so that an encoder signals what the kernels wrote.
Owned<GstCaps> fixated(Owned<GstCaps> caps);

}  // namespace gstcl
