gst_tools_dir = gst_deps[0].get_variable('toolsdir')

subdir('layers')
subdir('check')
subdir('benchmarks')
subdir('long')
subdir('manual')
subdir('install')
