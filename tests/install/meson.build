test('install', find_program('staged'),
  args: [meson.project_build_root(), get_option('prefix')],
  env: check_env + {
    'GST_CL_CACHE_MAX_BYTES': '0',
    'LDFLAGS': ' '.join(get_option('c_link_args')),
    'PKG_CONFIG_PATH': ':'.join(get_option('pkg_config_path')),
  },
  timeout: 600,
)
