plugin = shared_module('gstopencl',
  'bayer_parse.cpp', 'dump_parser.cpp', 'raw_frame.cpp',
  'auto_gamma.cpp', 'tone_curves.cpp', 'demosaic.cpp', 'bayer_to_rgb.cpp', 'gaussian.cpp', 'remap.cpp',
  'convert.cpp', 'convert_caps.cpp', 'recolour.cpp', 'resample.cpp', 'movers.cpp',
  'gaussian_stages.cpp', 'gaussian_weights.cpp',
  'plugin.cpp',
  cpp_args: ['-DPACKAGE="@0@"'.format(meson.project_name()), '-DVERSION="@0@"'.format(meson.project_version())],
  dependencies: [filter_dep, lens_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)
plugin_dir = meson.current_build_dir()
meson.add_devenv({'GST_PLUGIN_PATH': plugin_dir}, method: 'prepend')
