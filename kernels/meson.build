fs = import('fs')

kernel_entries = ''
foreach name : [
  'bayer.cl',
  'blur.cl',
  'blur_common.cl',
  'colours.cl',
  'convert.cl',
  'curve.cl',
  'curves.cl',
  'defects.cl',
  'develop.cl',
  'directional_colours.cl',
  'directional_green.cl',
  'decode.cl',
  'fetch.cl',
  'float_math.cl',
  'frame.cl',
  'histogram.cl',
  'lanes.cl',
  'last_group.cl',
  'mosaic.cl',
  'output.cl',
  'packing.h',
  'pixel.cl',
  'plain.cl',
  'remap.cl',
  'remap_blend.cl',
  'remap_positions.cl',
  'remap_taps.cl',
  'samples.cl',
  'resample.cl',
  'store.cl',
  'tone.cl',
  'white_balance.cl',
  'wide_blur.cl',
]
  kernel_entries += '{"@0@", R"opencl(@1@)opencl"},\n'.format(name, fs.read(name))
endforeach

configure_file(input: 'embedded.h.in', output: 'embedded.h', configuration: {'ENTRIES': kernel_entries})
