test('manual', find_program('python3'),
  args: [files('check.py'), gst_tools_dir / 'gst-launch-1.0'],
  # The driver's own cache serves: saving a program takes PoCL longer than any line runs.
  env: check_env + {'GST_CL_CACHE_MAX_BYTES': '0'},
  depends: plugin,
  protocol: 'tap',
  timeout: 1200,
)
