subdir('bench')

# The distribution's own Python, which is the one that has its python3-gi and python3-pytest.
python = find_program('/usr/bin/python3', 'python3', required: false, disabler: true)
pytest = ['-m', 'pytest', '--quiet']
in_guest = find_program('kernel/in-guest')
test_environment = {
  'RDMAD_BUILD_DIR': meson.project_build_root(),
  'PYTEST_DISABLE_PLUGIN_AUTOLOAD': '1',
}

# pytest finds the test_*.py of each directory. The longest suites start first.
test(
  'bus',
  python,
  args: [pytest, meson.current_source_dir() / 'bus'],
  env: test_environment,
  suite: 'bus',
  priority: 5,
  timeout: 1200,
)

foreach series : ['6.12', '6.1']
  test(
    'linux-' + series,
    in_guest,
    args: ['-k', series, '-t', '0', python.full_path(), pytest, meson.current_source_dir() / 'kernel'],
    env: test_environment,
    suite: ['kernel', 'linux-' + series],
    priority: 10,
    timeout: 1800,
  )
endforeach

test('service', find_program('kernel/service/run'), env: test_environment, suite: 'slow', priority: 20, timeout: 1800)

subdir('fuzz')
subdir('unit')
