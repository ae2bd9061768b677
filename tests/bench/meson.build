executable(
  'bench-probe',
  files(
    'probe/bus.cpp',
    'probe/child.cpp',
    'probe/delay.cpp',
    'probe/main.cpp',
    'probe/requests.cpp',
    'probe/scrape.cpp',
    'probe/timing.cpp',
    'probe/witness.cpp',
  ),
  include_directories: include_directories('../../dbus'),
  dependencies: [base_dep, cli11_dep, ibverbs_dep, dependency('threads')],
)
