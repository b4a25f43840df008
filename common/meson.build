common_dep = declare_dependency(
  link_with: static_library('common', 'command_line.cpp', 'pipeline.cpp',
    dependencies: gst_deps,
    include_directories: root_include,
  ),
  dependencies: gst_deps,
  include_directories: root_include,
)
