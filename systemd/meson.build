fs = import('fs')

systemd_dir = get_option('prefix') / 'lib' / 'systemd'
unit_dir = get_option('systemd_unit_dir') != '' ? get_option('systemd_unit_dir') : systemd_dir / 'system'

unit_values = {
  'bindir': get_option('prefix') / get_option('bindir'),
  'sandbox': fs.read('sandbox.conf').strip(),
  'client_sandbox': fs.read('client-sandbox.conf').strip(),
}
foreach unit : ['rdmad.service', 'rdmad-wait-online.service', 'rdmad-exporter.service']
  configure_file(input: unit + '.in', output: unit, configuration: unit_values, install_dir: unit_dir)
endforeach
install_data('rdmad-exporter.socket', install_dir: unit_dir)

install_data('rdmad.sysusers', rename: 'rdmad.conf', install_dir: get_option('prefix') / 'lib' / 'sysusers.d')
install_data('rdmad.catalog', install_dir: systemd_dir / 'catalog')
