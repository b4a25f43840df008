# Debian ships opencv4.pc only with the whole of OpenCV. Linking imgcodecs would load 140 libraries.
example_deps = [
  gst_deps,
  declare_dependency(include_directories: include_directories('/usr/include/opencv4', is_system: true)),
]
foreach module : ['core', 'imgproc', 'calib3d']
  example_deps += meson.get_compiler('cpp').find_library('opencv_' + module)
endforeach

executable('gst-cl-demo',
  'demo.cpp',
  'support/command_line.cpp', 'support/picture.cpp', 'support/pipeline.cpp', 'support/scene.cpp', 'support/stream.cpp',
  dependencies: example_deps,
  include_directories: root_include,
)
