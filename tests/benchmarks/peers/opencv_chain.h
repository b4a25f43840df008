// The same work on OpenCV: a peer to time, and the reference for every output.
#pragma once

#include <CL/opencl.hpp>

#include "tests/benchmarks/support/footage.h"
#include "tests/benchmarks/work/camera.h"

namespace gstcl {

enum class OpenCvPath { kMat, kUMat, kUMatHostToHost };

// Per frame, for the fastest of three and four channels and of fixed-point and float maps.
double opencv_ms(const Work& work, Footage& footage, OpenCvPath path, double seconds);

// Creates the context of OpenCV's UMat path.
void make_opencv_use(const cl::Device& device);
// One frame up, through the UMat path, and down.
cv::Mat opencv_umat_result(const Work& work, const Lens& lens, const cv::Mat& input);

cv::Mat reference(const Work& work, const Lens& lens, const cv::Mat& input);

}  // namespace gstcl
