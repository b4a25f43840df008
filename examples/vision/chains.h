// The launch lines of docs/vision.md.
#pragma once

namespace gstcl {

inline constexpr const char* kEdgesChain = "clconvert ! video/x-raw,format=GRAY8 ! clgaussian ! clcanny";
inline constexpr const char* kLaplacianChain = "clconvert ! video/x-raw,format=GRAY8 ! clgaussian ! cllaplacian";
inline constexpr const char* kDocumentChain =
    "clconvert ! video/x-raw,format=GRAY8 ! clgaussian ksize=5 sigma=0 ! clthreshold invert=true"
    " ! cldistance normalize=true scale=3060 ! clthreshold invert=true"
    " ! clmorphology operation=dilate shape=rect ksize=7"
    " ! clmorphology operation=open shape=ellipse ksize=7 iterations=3";

}  // namespace gstcl
