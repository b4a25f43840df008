benchmark_deps = [
  common_dep,
  gstcl_dep,
  opencl_dep,
  opencv_dep,
  imgproc_dep,
  dependency('dl'),
  dependency('gstreamer-app-1.0', version: gst_version, include_type: 'system'),
  dependency('threads'),
]

benchmark_sources = files(
  'bench.cpp', 'first_frame.cpp', 'main.cpp', 'vision_opencv.cpp', 'vision_work.cpp',
  '../../examples/vision/page.cpp',
)
# Each directory includes only from those before it.
foreach directory, names : {
  '../../examples/support': ['picture', 'scene', 'stream'],
  'support': [
    'checker', 'device', 'feed', 'footage', 'formats', 'frame', 'frame_files', 'gate', 'interfaces', 'options',
    'process', 'spy', 'table',
  ],
  'work': [
    'camera', 'maps', 'operation',
  ],
  'peers': [
    'cpu', 'cuda', 'npp', 'npp_camera', 'npp_chain', 'npp_convert', 'npp_filters', 'npp_measures', 'opencv_chain',
    'peer', 'tone_curve', 'video_converter',
  ],
  'sweep': [
    'cases', 'chart', 'inputs', 'measure', 'report', 'shape',
  ],
  'sections': [
    'ceilings', 'embedding', 'first_call', 'gst_launch', 'host_time', 'host_to_host', 'kernels', 'lens_map', 'live',
    'memory', 'quality', 'resident', 'start', 'sweep', 'tracer', 'vision_chains', 'worker',
  ],
}
  foreach name : names
    benchmark_sources += files(directory / name + '.cpp')
  endforeach
endforeach

configure_file(input: 'embedding.py', output: 'embedding.py', copy: true)  # the benchmark runs the copy beside it

executable('gst-cl-benchmark', benchmark_sources,
  dependencies: benchmark_deps,
  include_directories: root_include,
  link_args: '-Wl,--export-dynamic-symbol=cl*',  # so that the plugin binds to the functions in spy.cpp
)
