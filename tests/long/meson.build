# Each program takes the length of its run as arguments, and the tests here are the short runs.
long_options = {
  'dependencies': [imgproc_dep, opencv_dep, support_dep],
  'implicit_include_directories': false,  # or <random> would be the script here
}

random_chains = executable('random-chains',
  '../benchmarks/vision_opencv.cpp',
  'camera_steps.cpp',
  'chain.cpp',
  'convert_steps.cpp',
  'draws.cpp',
  'random_chains.cpp',
  'vision_steps.cpp',
  kwargs: long_options,
)
test('random', random_chains, args: ['800', '4', '200'], env: check_env, depends: [plugin, layers], timeout: 1200)

soak = executable('soak', 'soak.cpp', kwargs: long_options)
# What glibc keeps for each thread would count as in use.
soak_env = check_env + {'GLIBC_TUNABLES': 'glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1:glibc.pthread.stack_cache_size=0'}
test('soak', soak, args: ['10000', '40'], env: soak_env, is_parallel: false, depends: [plugin, layers], timeout: 1200)

# The script `sanitizers` compiles these itself. This tells clang-tidy how.
static_library('sanitizing', 'sanitizing/glib_sync.cpp', 'sanitizing/library_leaks.cpp',
  dependencies: gst_deps,
  implicit_include_directories: false,
  build_by_default: false,
)
