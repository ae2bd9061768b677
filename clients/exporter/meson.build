rdmad_exporter = executable(
  'rdmad-exporter',
  files(
    'counter_metrics.cpp',
    'exposition.cpp',
    'http_server.cpp',
    'inventory_metrics.cpp',
    'listen_socket.cpp',
    'main.cpp',
    'scraper.cpp',
  ),
  dependencies: [proxy_dep, cli11_dep, dependency('libmicrohttpd', version: '>= 0.9.71')],
  # Unlike the daemon, it spends its time in its own loops.
  override_options: ['optimization=2'],
  install: true,
)
