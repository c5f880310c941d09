reqsan_configure_lit_suite()

file(GLOB case_folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cases" cases/*)
list(REMOVE_ITEM case_folders support)
foreach(folder IN LISTS case_folders)
  if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/cases/${folder}")
    reqsan_add_lit_folder("programs.${folder}" "cases/${folder}")
  endif()
endforeach()

reqsan_add_lit_folder(programs.reports reports)
