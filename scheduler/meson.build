scheduler_sources = files('pacer.c', 'vsync.c')
