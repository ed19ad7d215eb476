webapi_sources = files('fixed_step.c')
