fs = import('fs')

kernel_entries = ''
foreach name : [
  'bayer.cl',
  'blur.cl',
  'convert.cl',
  'curve.cl',
  'decode.cl',
  'fetch.cl',
  'fixed_math.cl',
  'frame.cl',
  'histogram.cl',
  'lanes.cl',
  'output.cl',
  'packing.h',
  'pixel.cl',
  'plain.cl',
  'remap.cl',
  'resample.cl',
  'store.cl',
  'tone.cl',
  'wide_blur.cl',
]
  kernel_entries += '{"@0@", R"opencl(@1@)opencl"},\n'.format(name, fs.read(name))
endforeach

configure_file(input: 'embedded.h.in', output: 'embedded.h', configuration: {'ENTRIES': kernel_entries})
