embedded_kernels = custom_target(
  command: [find_program('embed.py'), '@OUTPUT@', '@DEPFILE@'],
  depend_files: 'embedded.h.in',
  depfile: 'embedded.d',
  output: 'embedded.h',
)
