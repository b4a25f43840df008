plugin = shared_module('gstopencl',
  'bayer_parse.cpp', 'dump_parser.cpp', 'raw_frame.cpp',
  'plugin.cpp',
  cpp_args: ['-DPACKAGE="@0@"'.format(meson.project_name()), '-DVERSION="@0@"'.format(meson.project_version())],
  dependencies: [base_dep, raw_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)
plugin_dir = meson.current_build_dir()
meson.add_devenv({'GST_PLUGIN_PATH': plugin_dir}, method: 'prepend')
