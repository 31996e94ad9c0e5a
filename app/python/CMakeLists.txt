find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_engine NOMINSIZE NB_SUPPRESS_WARNINGS engine.cpp)
target_link_libraries(_engine PRIVATE mendbench_protocol mendbench_rules)
target_compile_definitions(_engine PRIVATE MENDBENCH_VERSION="${PROJECT_VERSION}")
install(TARGETS _engine LIBRARY DESTINATION mendbench COMPONENT python EXCLUDE_FROM_ALL)

# The tests import the package from here, without installing it.
set(package ${PROJECT_BINARY_DIR}/python/mendbench)
set_target_properties(_engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/mendbench mendbench/*.py)
foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/mendbench/${module} ${package}/${module} SYMBOLIC)
endforeach()
