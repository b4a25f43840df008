element_sources = []
foreach name : [
  'auto_gamma',
  'bayer_parse',
  'bayer_to_rgb',
  'convert',
  'convert_caps',
  'demosaic',
  'dump_parser',
  'gaussian',
  'gaussian_stages',
  'gaussian_weights',
  'movers',
  'raw_frame',
  'recolour',
  'remap',
  'resample',
  'tone_curves',
]
  element_sources += files('../elements' / name + '.cpp')
endforeach

# The standard library's templates would be exported whatever the visibility.
exports = meson.current_source_dir() / 'exports.map'
gstcl = shared_library('gstcl-1.0', element_sources, 'register.cpp',
  dependencies: [filter_dep, lens_dep],
  gnu_symbol_visibility: 'hidden',
  # GObject types cannot be unloaded.
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete'],
  link_depends: exports,
  version: '0.1.0',
  install: true,
)
public_deps = [gst_deps, dependency('OpenCL', include_type: 'system')]
gstcl_dep = declare_dependency(link_with: gstcl, dependencies: public_deps, include_directories: root_include)
meson.override_dependency('gstreamer-cl-1.0', gstcl_dep)
