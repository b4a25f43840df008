# Each layer includes only those named before it.
subdir('base')
subdir('raw')
subdir('lens')
subdir('cl')
subdir('tracer')
subdir('filter')
subdir('api')  # the library, with the elements
subdir('elements')  # the plugin
