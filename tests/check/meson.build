allocators_dep = dependency('gstreamer-allocators-1.0', version: gst_version, include_type: 'system')
controller_dep = dependency('gstreamer-controller-1.0', version: gst_version, include_type: 'system')

# Suite NAME is the file NAME.cpp. Its options:
#   dependencies  what it needs beyond GStreamer
#   sources       further files
#   env           further environment variables
#   kernels       true runs it again with the schedule and the memory model of a discrete GPU
suites = {
  'api': {'kernels': true, 'dependencies': [gstcl_dep]},
  'aravis': {},
  'autogamma': {'kernels': true},
  'bayer2rgb': {'kernels': true},
  'bayer_colour': {'kernels': true},
  'bayer_directional': {'kernels': true},
  'bayer_parse': {},
  'cache': {},
  'canny': {'kernels': true, 'dependencies': [opencv_dep, imgproc_dep]},
  'convert': {'kernels': true},
  'convert_caps': {},
  'convert_geometry': {'kernels': true},
  'device': {},
  'dft': {'kernels': true, 'dependencies': [opencv_dep]},
  'distance': {'kernels': true},
  'encode': {},
  'every_filter': {'kernels': true, 'dependencies': [controller_dep]},
  'faults': {'kernels': true, 'env': {'OPENCL_LAYERS': faults_layer.full_path()}},
  'fusion': {'kernels': true},
  'gaussian': {'kernels': true, 'dependencies': [controller_dep, opencv_dep, imgproc_dep]},
  'info': {},
  'known_results': {'kernels': true, 'sources': ['../../tools/known_results.cpp'], 'dependencies': [opencv_dep, imgproc_dep]},
  'laplacian': {'kernels': true, 'dependencies': [opencv_dep, imgproc_dep]},
  'lens': {'dependencies': [lens_dep]},
  'lens_calibration': {'dependencies': [lens_dep]},
  'lens_dense_map': {'dependencies': [lens_dep, opencv_dep, imgproc_dep]},
  'lens_dialects': {'dependencies': [lens_dep, opencv_dep]},
  'lens_map': {'dependencies': [lens_dep, opencv_dep, imgproc_dep]},
  'lens_rig': {'dependencies': [lens_dep, opencv_dep]},
  'lifetimes': {'kernels': true, 'dependencies': [gstcl_dep]},
  'limits': {'env': {'OPENCL_LAYERS': small_device_layer.full_path()}},
  'morphology': {'kernels': true, 'dependencies': [opencv_dep, imgproc_dep]},
  'movers': {},
  'opencv_interop': {'kernels': true, 'dependencies': [gstcl_dep, opencv_dep, imgproc_dep]},
  'programs': {'dependencies': [cl_dep]},
  'races': {'kernels': true},
  'raw_format': {'dependencies': [raw_dep]},
  'remap': {'kernels': true},
  'remap_sampling': {'kernels': true},
  'remap_sources': {'kernels': true},
  'same_bytes': {'kernels': true},
  'small_device': {'dependencies': [gstcl_dep, opencv_dep], 'env': {'OPENCL_LAYERS': small_device_layer.full_path(), 'GST_CL_SCHEDULE': 'gpu', 'GST_CL_MEMORY': 'unified'}},
  'sources': {'kernels': true, 'dependencies': [allocators_dep]},
  'threshold': {'kernels': true, 'dependencies': [opencv_dep, imgproc_dep]},
  'topology': {'kernels': true},
  'tracer': {'dependencies': [yaml_dep]},
  'transfers': {},
  'user_kernel': {'kernels': true},
  'vision_chains': {'kernels': true, 'dependencies': [opencv_dep, imgproc_dep], 'sources': ['../../examples/vision/page.cpp', '../benchmarks/vision_opencv.cpp', '../benchmarks/vision_work.cpp']},
  'worker': {},
}

check_sources = files(
  'support/bus.cpp',
  'support/check.cpp',
  'support/child.cpp',
  'support/cl_calls.cpp',
  'support/demosaic.cpp',
  'support/conversion.cpp',
  'support/files.cpp',
  'support/filtering.cpp',
  'support/harness.cpp',
  'support/main.cpp',
  'support/mosaic.cpp',
  'support/objects.cpp',
  'support/picture.cpp',
  'support/pipeline.cpp',
)
check_deps = [
  base_dep,
  opencl_dep,
  dependency('dl'),
  dependency('gstreamer-check-1.0', version: gst_version, include_type: 'system'),
]
foreach name, suite : suites
  check_sources += files(name + '.cpp', suite.get('sources', []))
  check_deps += suite.get('dependencies', [])
endforeach

check = executable('check', check_sources,
  dependencies: check_deps,
  export_dynamic: true,  # so that the plugin's calls reach support/cl_calls.cpp
  link_args: '-Wl,-soname,gst-cl-check',  # and OpenCV's, which opens its OpenCL library by name
  override_options: ['optimization=1'],
)

disk_faults = shared_module('disk-faults', 'support/disk_faults.cpp', name_prefix: '')

check_env = {
  'GST_PLUGIN_PATH': plugin_dir,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'GST_CL_CACHE_DIR': meson.current_build_dir() / 'program-cache',
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache',
}
foreach name, suite : suites
  variants = {name: {}}
  if suite.get('kernels', false)
    variants += {name + '-as-gpu': {'GST_CL_SCHEDULE': 'gpu', 'GST_CL_MEMORY': 'discrete'}}
  endif
  foreach variant, switches : variants
    test(variant, check, args: name, env: check_env + switches + suite.get('env', {}), depends: [plugin, layers, disk_faults], protocol: 'tap', timeout: 1200)
  endforeach
endforeach
