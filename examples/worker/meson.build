executable('gst-cl-worker', 'main.cpp', 'processor.cpp', 'server.cpp',
  dependencies: [dependency('gstreamer-cl-1.0'), dependency('gio-unix-2.0', include_type: 'system')],
)
executable('gst-cl-worker-client', 'client.cpp', override_options: ['cpp_eh=none'])
