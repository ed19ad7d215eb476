libraries += {
  'name': 'frameloop-glib',
  'description': 'Runs frameloop inside a GLib main context',
  'folders': ['webapi/glib'],
  'sources': files('loop_source.c', 'modal.c'),
  'public': [glib_dep],
  'private': [],
}
