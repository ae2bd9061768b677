project(
  'rdmad',
  'cpp',
  version: '0.1.0',
  meson_version: '>= 0.61',
  # Time goes to the kernel and libsystemd, so -Os with LTO costs none, and saves 1.2 MB of resident memory.
  default_options: [
    'cpp_std=c++20',
    'warning_level=3',
    'optimization=s',
    'debug=false',
    'b_lto=true',
    'b_lto_threads=2',
    'b_ndebug=true',
  ],
)

cxx = meson.get_compiler('cpp')
add_project_arguments(
  '-DRDMAD_VERSION="@0@"'.format(meson.project_version()),
  # GCC 12 sees overlapping copies in plain string concatenation, hence -Wno-restrict.
  cxx.get_supported_arguments('-Wshadow=local', '-Wno-missing-field-initializers', '-Wno-restrict'),
  language: 'cpp',
)

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
endif

cli11_dep = dependency('CLI11', include_type: 'system')
fmt_dep = dependency('fmt')
systemd_dep = dependency('libsystemd', version: '>= 247')

subdir('config')
subdir('dbus')
subdir('docs')
subdir('systemd')
subdir('daemon')
subdir('clients')
if get_option('tests')
  subdir('tests')
endif
