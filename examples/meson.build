example_deps = [gst_deps, opencv_dep, imgproc_dep]
example_support = static_library('example-support',
  'support/command_line.cpp', 'support/picture.cpp', 'support/pipeline.cpp', 'support/scene.cpp', 'support/stream.cpp',
  dependencies: example_deps,
  include_directories: root_include,
)

foreach name, source : {'gst-cl-demo': 'demo.cpp', 'gst-cl-lens-pictures': 'lens_pictures.cpp'}
  executable(name, source, link_with: example_support, dependencies: example_deps, include_directories: root_include)
endforeach
