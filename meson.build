project('gst-opencl', 'cpp',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'optimization=2', 'warning_level=2'],
)

gst_version = '>= 1.22'
gst_deps = [
  dependency('gstreamer-1.0', version: gst_version, include_type: 'system'),
  dependency('gstreamer-base-1.0', version: gst_version, include_type: 'system'),
  dependency('gstreamer-video-1.0', version: gst_version, include_type: 'system'),
]
opencl_dep = declare_dependency(
  dependencies: dependency('OpenCL', include_type: 'system'),
  compile_args: [
    '-DCL_HPP_ENABLE_EXCEPTIONS',
    '-DCL_HPP_MINIMUM_OPENCL_VERSION=110',
    '-DCL_HPP_TARGET_OPENCL_VERSION=110',
    '-DCL_TARGET_OPENCL_VERSION=110',
  ],
)
root_include = include_directories('.')

subdir('kernels')
subdir('gst')
if get_option('tests')
  subdir('tests')
endif
subdir('examples')
