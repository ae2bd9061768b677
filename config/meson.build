install_data('rdmad.conf', install_dir: get_option('sysconfdir') / 'rdmad')
install_emptydir(get_option('sysconfdir') / 'rdmad' / 'rdmad.conf.d')
install_data('rdmad.rules.yml', install_dir: get_option('datadir') / 'rdmad')
