raw_dep = declare_dependency(
  link_with: static_library('raw', 'dump.cpp', 'flat_field.cpp', 'format.cpp',
    include_directories: root_include,
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: root_include,
)
