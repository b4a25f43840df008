benchmark_deps = [
  gst_deps,
  gstcl_dep,
  opencl_dep,
  opencv_dep,
  imgproc_dep,
  dependency('dl'),
  dependency('gstreamer-app-1.0', version: gst_version, include_type: 'system'),
  dependency('threads'),
]

benchmark_sources = files(
  'bench.cpp', 'checker.cpp', 'device.cpp', 'feed.cpp', 'first_frame.cpp', 'footage.cpp', 'main.cpp', 'npp_api.cpp',
  'npp_peer.cpp', 'opencv_peer.cpp', 'options.cpp', 'process.cpp', 'spy.cpp', 'table.cpp', 'tone_curve.cpp', 'work.cpp',
  'formats.cpp',
  'cufft_peer.cpp', 'gaussian_peers.cpp', 'remap_peers.cpp', 'vision_npp.cpp', 'vision_opencv.cpp', 'vision_work.cpp',
  '../../examples/vision/page.cpp',
)
foreach section : [
  'demosaic', 'quality',
  'ceilings', 'convert', 'first_call', 'gst_launch', 'host_time', 'host_to_host', 'kernels', 'lens_map', 'live', 'memory',
  'gaussian', 'remap', 'resident', 'start', 'vision',
  'embedding', 'tracer', 'worker',
]
  benchmark_sources += files('sections' / section + '.cpp')
endforeach
foreach shared : ['command_line', 'picture', 'pipeline', 'scene', 'stream']
  benchmark_sources += files('../../examples/support' / shared + '.cpp')
endforeach

configure_file(input: 'embedding.py', output: 'embedding.py', copy: true)  # the benchmark runs the copy beside it

executable('gst-cl-benchmark', benchmark_sources,
  dependencies: benchmark_deps,
  include_directories: root_include,
  link_args: '-Wl,--export-dynamic-symbol=cl*',  # so that the plugin binds to the functions in spy.cpp
)
