doc_dir = get_option('datadir') / 'doc' / 'rdmad'

gdbus_codegen = find_program('gdbus-codegen', required: get_option('docs'))
if gdbus_codegen.found()
  foreach name, xml : interface_files
    custom_target(
      input: xml,
      output: 'bus-org.rdmad.Rdma1.@0@.rst'.format(name),
      command: [gdbus_codegen, '--generate-rst', 'bus', '--output-directory', '@OUTDIR@', '@INPUT@'],
      install: true,
      install_dir: doc_dir,
    )
  endforeach
endif

install_subdir('examples', install_dir: doc_dir, exclude_directories: ['__pycache__'])

subdir('man')
