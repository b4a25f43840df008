// Caps negotiation for all filters. Where a frame lives is decided by its memory and never by caps, so
// memory:CLMemory is allowed on every pad and preferred on none.
#pragma once

#include "gst/base/owned.h"
#include "gst/filter/operation.h"

namespace gstcl {

Owned<GstCaps> template_caps(Input kind);
// The caps possible on the other pad, of kind `to`, given `caps` on a pad of kind `from`.
Owned<GstCaps> caps_across(GstCaps* caps, Input from, Input to);
// Chooses among the output caps that downstream takes.
Owned<GstCaps> choose_output(GstCaps* candidates);

}  // namespace gstcl
