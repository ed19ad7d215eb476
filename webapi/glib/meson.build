libraries += {
  'name': 'frameloop-glib',
  'description': 'Runs frameloop inside a GLib main context',
  'folders': ['webapi/glib'],
  'sources': files('modal.c', 'source.c'),
  'public': [glib_dep],
  'private': [],
}
