lens_dep = declare_dependency(
  link_with: static_library('lens',
    'calibration.cpp', 'lens.cpp', 'map.cpp', 'ray_tracer.cpp', 'ros.cpp', 'yaml.cpp',
    dependencies: dependency('yaml-cpp', version: '>= 0.7', include_type: 'system'),
    include_directories: root_include,
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: root_include,
)
