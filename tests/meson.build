gst_tools_dir = gst_deps[0].get_variable('toolsdir')

subdir('check')
subdir('benchmarks')
subdir('manual')
