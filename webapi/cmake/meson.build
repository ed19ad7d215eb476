# Installs the CMake package. Meson's own module for that would need CMake.
cmake_dir = get_option('libdir') / 'cmake/frameloop'

cmake_names = []
cmake_folders = []
foreach lib : libraries
  cmake_names += lib['name']
  cmake_folders += 'set(folders_of_@0@ @1@)'.format(lib['name'], ' '.join(lib['folders']))
endforeach
core_file = import('fs').name(library_targets[0].full_path())

cmake_values = {
  'version': meson.project_version(),
  'major': meson.project_version().split('.')[0],
  'pointer_size': cc.sizeof('void *'),
  'names': ' '.join(cmake_names),
  'folders': '\n'.join(cmake_folders),
  'kinds': library_kind,
  'shared_ending': library_kind == 'static' ? '' : core_file.split('frameloop')[1],
  'cmake_dir': get_option('prefix') / cmake_dir,
  'bin_dir': get_option('prefix') / get_option('bindir'),
  'lib_dir': get_option('prefix') / get_option('libdir'),
  'include_dir': get_option('prefix') / get_option('includedir'),
  'pkgconfig_dir': get_option('prefix') / pkgconfig_dir,
}
foreach name : ['config', 'config-version', 'libraries']
  configure_file(
    input: 'frameloop-@0@.cmake.in'.format(name),
    output: '@BASENAME@',
    configuration: cmake_values,
    install_dir: cmake_dir,
    install_tag: 'devel',
  )
endforeach
install_data('frameloop-targets.cmake', 'frameloop-dependencies.cmake',
  install_dir: cmake_dir,
  install_tag: 'devel',
)
