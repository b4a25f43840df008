tracer_dep = declare_dependency(
  link_with: static_library('tracer', 'account.cpp', 'recorder.cpp', 'timeline.cpp', 'tracer.cpp',
    cpp_args: '-DGST_USE_UNSTABLE_API',
    dependencies: [cl_dep, yaml_dep],
    gnu_symbol_visibility: 'hidden',
  ),
)
