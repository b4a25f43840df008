// Caps negotiation for all filters. Where a frame lives is decided by its memory and never by caps, so
// memory:CLMemory is allowed on every pad and preferred on none.
#pragma once

#include "gst/base/owned.h"
#include "gst/filter/operation.h"

namespace gstcl {

// The 8-bit RGB formats, the fastest first.
FormatNames rgb_formats();

Owned<GstCaps> template_caps(Input kind);
// The caps possible on the other pad, of kind `to`, given `caps` on a pad of kind `from`.
Owned<GstCaps> caps_across(GstCaps* caps, Input from, Input to);
Owned<GstCaps> at_any_size(GstCaps* caps);
// Each of `candidates` at the size nearest to `wanted`; only those that have it, if any do.
Owned<GstCaps> nearest_to_size(GstCaps* candidates, Size wanted);
bool downstream_takes_size(GstElement* element, Size size);
// Chooses among the output caps that downstream takes.
Owned<GstCaps> choose_output(GstCaps* candidates, const std::vector<FormatNames>& preferred);

}  // namespace gstcl
