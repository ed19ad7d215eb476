# Each demo's site is a folder of static files, such as demo/web/square/.
web_demos = {'square': [floop_square], 'compare': [floop_compare, demo_font_licence]}
web_sites = {}
foreach name, parts : web_demos
  web_sites += {name: custom_target('site-' + name,
    input: ['page.html', parts],
    output: name,
    command: [find_program('make_site.py'), '@OUTPUT@', '@INPUT@'],
    build_by_default: true,
  )}
endforeach
