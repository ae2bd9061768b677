scdoc = find_program('scdoc', required: get_option('docs'))
if not scdoc.found()
  subdir_done()
endif

foreach page : ['rdmactl.1', 'rdmad.conf.5', 'rdmad.8', 'rdmad-exporter.8']
  custom_target(
    input: page + '.scd',
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
  )
endforeach
