reqsan_configure_lit_suite()
reqsan_add_lit_folder(stress .)
