include(support/LitSuite.cmake)

add_subdirectory(unit)
add_subdirectory(pass)
add_subdirectory(property)
add_subdirectory(tools)
add_subdirectory(programs)
add_subdirectory(operations)
