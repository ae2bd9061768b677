# What the daemon and its clients share; nothing here knows about RDMA.
base_dep = declare_dependency(
  link_with: static_library(
    'base',
    files('event_loop.cpp', 'text.cpp', 'units.cpp'),
    include_directories: daemon_includes,
    dependencies: [cli11_dep, fmt_dep, systemd_dep],
  ),
  include_directories: daemon_includes,
  dependencies: [fmt_dep, systemd_dep],
)
