daemon_includes = include_directories('.', '..')

subdir('base')

ibverbs_dep = dependency('libibverbs', version: '>= 1.11')
inih_dep = dependency('inih')
nl_dep = dependency('libnl-3.0', include_type: 'system')
sdbus_dep = dependency('sdbus-c++', version: '>= 1.1', include_type: 'system')
# As headers only: the little that is used takes 0.4 MB less resident memory than the whole library.
spdlog_dep = declare_dependency(
  compile_args: '-DSPDLOG_FMT_EXTERNAL',
  dependencies: dependency('spdlog', include_type: 'system').partial_dependency(includes: true),
)

# All but the bus, so that tests can link it.
core_dependencies = [base_dep, dependency('threads'), ibverbs_dep, inih_dep, nl_dep, spdlog_dep]
core_dep = declare_dependency(
  link_with: static_library(
    'core',
    files(
      'config/settings.cpp',
      'config/settings_file.cpp',
      'kernel/announcement_merger.cpp',
      'kernel/counter_files.cpp',
      'kernel/counter_reader.cpp',
      'kernel/directory.cpp',
      'kernel/gid_netdevs.cpp',
      'kernel/live_reader.cpp',
      'kernel/live_source.cpp',
      'kernel/monitor.cpp',
      'kernel/netlink_attributes.cpp',
      'kernel/netlink_socket.cpp',
      'kernel/nldev.cpp',
      'kernel/nldev_messages.cpp',
      'kernel/rtnetlink.cpp',
      'kernel/sysfs_device.cpp',
      'kernel/sysfs_net.cpp',
      'kernel/sysfs_reader.cpp',
      'kernel/sysfs_text.cpp',
      'kernel/tree_source.cpp',
      'kernel/tree_watch.cpp',
      'kernel/uevent.cpp',
      'kernel/verbs.cpp',
      'model/counter_catalog.cpp',
      'model/counters.cpp',
      'model/device.cpp',
      'model/diff.cpp',
      'model/event.cpp',
      'model/gid.cpp',
      'model/gid_choice.cpp',
      'model/health.cpp',
      'model/history.cpp',
      'model/host.cpp',
      'model/library_defaults.cpp',
      'model/link_table.cpp',
      'model/port_past.cpp',
      'model/transitions.cpp',
      'model/types.cpp',
      'tracker/counter_tracker.cpp',
      'tracker/device_jobs.cpp',
      'tracker/device_requests.cpp',
      'tracker/device_state.cpp',
      'tracker/device_tracker.cpp',
      'tracker/journal.cpp',
      'tracker/ledger.cpp',
      'tracker/link_tracker.cpp',
      'tracker/port_schedule.cpp',
      'tracker/port_tracker.cpp',
      'tracker/reads.cpp',
      'tracker/roster.cpp',
      'tracker/tracker.cpp',
      'tracker/verbs_watch.cpp',
      'tracker/worker_pool.cpp',
    ),
    dependencies: core_dependencies,
  ),
  dependencies: core_dependencies,
)

xml2cpp = find_program('sdbus-c++-xml2cpp')
adaptors = []
foreach name : interface_names
  adaptors += custom_target(
    input: interface_files[name],
    output: name + '_adaptor.h',
    command: [xml2cpp, '@INPUT@', '--adaptor=@OUTPUT@'],
  )
endforeach

rdmad = executable(
  'rdmad',
  adaptors,
  files(
    'bus/authority.cpp',
    'bus/calls.cpp',
    'bus/connection.cpp',
    'bus/counters_object.cpp',
    'bus/device_object.cpp',
    'bus/encoding.cpp',
    'bus/manager_object.cpp',
    'bus/port_object.cpp',
    'bus/service.cpp',
    'main.cpp',
    'options.cpp',
    'process.cpp',
  ),
  cpp_args: [
    '-DRDMAD_CONFIG_FILE="@0@"'.format(get_option('prefix') / get_option('sysconfdir') / 'rdmad' / 'rdmad.conf'),
    '-DSDBUS_CPP_MAJOR=' + sdbus_dep.version().split('.')[0],
  ],
  dependencies: [cli11_dep, core_dep, sdbus_dep],
  install: true,
)
