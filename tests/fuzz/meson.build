# Without the option `fuzz` they are only known to the linters.
fuzz = get_option('fuzz')
json_dep = dependency('nlohmann_json', include_type: 'system')

foreach name : ['netlink', 'settings', 'sysfs']
  fuzzer = build_target(
    'fuzz-' + name,
    name + '.cpp',
    target_type: fuzz ? 'executable' : 'static_library',
    dependencies: [core_dep, json_dep],
    link_args: ['-fsanitize=fuzzer'],
    build_by_default: fuzz,
  )
  if fuzz
    test(
      'fuzz-' + name,
      fuzzer,
      args: ['-seed=1', '-runs=200000', '-max_len=512', '-dict=' + meson.current_source_dir() / 'words.dict'],
      suite: 'fuzz',
      timeout: 600,
    )
  endif
endforeach
