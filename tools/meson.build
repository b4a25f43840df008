executable('gst-cl-info',
  'check.cpp', 'known_results.cpp', 'listing.cpp', 'main.cpp', 'trial.cpp',
  '../examples/support/command_line.cpp', '../examples/support/pipeline.cpp',
  dependencies: [cl_dep, gstcl_dep, dependency('gio-2.0', include_type: 'system')],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
