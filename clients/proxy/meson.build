proxy_dep = declare_dependency(
  link_with: static_library(
    'proxy',
    files(
      'bus.cpp',
      'calls.cpp',
      'decode.cpp',
      'event_feed.cpp',
      'inventory.cpp',
      'message.cpp',
      'mirror.cpp',
      'program.cpp',
    ),
    include_directories: client_includes,
    dependencies: base_dep,
  ),
  include_directories: client_includes,
  dependencies: base_dep,
)
