vision_example = executable('gst-cl-vision', 'main.cpp', 'page.cpp',
  link_with: example_support,
  dependencies: example_deps,
  include_directories: root_include,
)

if get_option('tests')
  test('vision_examples', find_program('check'),
    args: [vision_example, meson.project_source_root() / 'docs'],
    env: check_env + {'GST_CL_CACHE_MAX_BYTES': '0'},  # saving a program takes PoCL longer than any of these runs
    depends: plugin,
    timeout: 600,
  )
endif
