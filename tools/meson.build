executable('gst-cl-info',
  'check.cpp', 'known_results.cpp', 'listing.cpp', 'main.cpp', 'trial.cpp',
  '../examples/support/command_line.cpp', '../examples/support/pipeline.cpp',
  dependencies: [cl_dep, gstcl_dep, dependency('gio-2.0', include_type: 'system')],
  install: true,
)

if get_option('tests')
  shared_module('faulty-driver', '../tests/check/support/faulty_driver.cpp',
    dependencies: [opencl_dep, dependency('dl')],
  )
endif
