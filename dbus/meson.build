interface_names = ['Manager', 'Device', 'Port', 'Counters']
interface_files = {}
foreach name : interface_names
  interface_files += {name: files('org.rdmad.Rdma1.@0@.xml'.format(name))}
  install_data(interface_files[name], install_dir: get_option('datadir') / 'dbus-1' / 'interfaces')
endforeach

install_data('org.rdmad.Rdma1.conf', install_dir: get_option('datadir') / 'dbus-1' / 'system.d')
install_data('org.rdmad.Rdma1.service', install_dir: get_option('datadir') / 'dbus-1' / 'system-services')
install_data('org.rdmad.Rdma1.policy', install_dir: get_option('datadir') / 'polkit-1' / 'actions')
