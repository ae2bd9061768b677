catch_dep = dependency('catch2-with-main', 'catch2', include_type: 'system')
catch_args = ['-DCATCH2_MAJOR=' + catch_dep.version().split('.')[0]]
rapidcheck_dep = cxx.find_library('rapidcheck', has_headers: ['rapidcheck.h'], required: false)

unit_sources = files(
  'main.cpp',
  'test_announcements.cpp',
  'test_counters.cpp',
  'test_events.cpp',
  'test_gid_choice.cpp',
  'test_health.cpp',
  'test_settings.cpp',
  'test_text.cpp',
    'test_tree_watch.cpp',
)
if rapidcheck_dep.found()
  unit_sources += files('test_properties.cpp')
endif

unit_tests = executable(
  'unit-tests',
  unit_sources,
  cpp_args: catch_args + ['-DRDMAD_DEFAULT_CONFIG="@0@"'.format(meson.project_source_root() / 'config' / 'rdmad.conf')],
  dependencies: [catch_dep, core_dep, rapidcheck_dep],
  # They compile three times faster, and run in no time anyway.
  override_options: ['optimization=0'],
)
test('unit', unit_tests, suite: 'unit')
