# A user's project. tests/install/run gives it the examples, and gst-opencl as a subproject.
project('application', 'c', default_options: ['buildtype=release'])

executable('application', 'examples/appsink/main.c',
  dependencies: [dependency('gstreamer-cl-1.0'), dependency('gstreamer-app-1.0')],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
