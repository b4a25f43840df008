subdir('check')
subdir('benchmarks')
