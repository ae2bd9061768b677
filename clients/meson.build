client_includes = include_directories('.')

subdir('proxy')
subdir('rdmactl')
subdir('exporter')
