on_x11_display = find_program('on-x11-display')
on_vsync_display = find_program('on-vsync-display')
