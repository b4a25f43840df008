vision_example = executable('gst-cl-vision', 'main.cpp', 'page.cpp',
  link_with: example_support,
  dependencies: example_deps,
  include_directories: root_include,
)

if get_option('tests')
  # Saving a program takes PoCL longer than any of these runs.
  vision_env = environment(check_env + {'GST_CL_CACHE_MAX_BYTES': '0'})
  vision_env.prepend('PATH', gst_tools_dir)
  test('vision_examples', find_program('check'),
    args: [vision_example, meson.project_source_root() / 'docs'],
    env: vision_env,
    depends: plugin,
    timeout: 600,
  )
endif
