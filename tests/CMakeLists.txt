find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
set(CMAKE_AUTOMOC ON)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp support/*.h)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support
    PUBLIC mendbench_ui Qt6::Test rapidcheck nlohmann_json::nlohmann_json
    PRIVATE PkgConfig::HTTPLIB)
target_compile_definitions(test_support PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLI_PATH="${PROJECT_BINARY_DIR}/mendbench-cli")

# Every test shares this target's precompiled header.
add_executable(mendbench-bench bench/bench.cpp)
target_link_libraries(mendbench-bench PRIVATE test_support)
target_precompile_headers(mendbench-bench PRIVATE <QtTest> <QtWidgets> <thread>)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Programs look for it beside themselves.
file(CREATE_LINK ../mendbench-rules ${CMAKE_CURRENT_BINARY_DIR}/mendbench-rules SYMBOLIC)
add_executable(paint_mendbench bench/first_paint.cpp)
target_link_libraries(paint_mendbench PRIVATE mendbench_ui)
add_executable(paint_empty bench/first_paint.cpp)
target_link_libraries(paint_empty PRIVATE Qt6::Widgets)
target_compile_definitions(paint_empty PRIVATE EMPTY_WINDOW)
add_dependencies(mendbench-bench paint_mendbench paint_empty)

# It is built only for ThreadSanitizer, but lint always needs its flags.
add_library(qt_hand_offs MODULE EXCLUDE_FROM_ALL tsan/qt_hand_offs.cpp)
target_compile_options(qt_hand_offs PRIVATE -fno-sanitize=thread)
target_link_libraries(qt_hand_offs PRIVATE Qt6::Core)
set_target_properties(qt_hand_offs PROPERTIES AUTOMOC OFF)

set(environment QT_QPA_PLATFORM=offscreen)
if(MENDBENCH_SANITIZE STREQUAL thread)
    add_dependencies(test_support qt_hand_offs)
    list(APPEND environment LD_PRELOAD=$<TARGET_FILE:qt_hand_offs> TSAN_OPTIONS=ignore_noninstrumented_modules=1)
endif()

if(MENDBENCH_PYTHON)
    add_test(NAME python_test COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(python_test PROPERTIES TIMEOUT 600
        ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;MENDBENCH_BUILD=${PROJECT_BINARY_DIR}")
    list(APPEND environment MENDBENCH_TEST_PYTHON=${Python_EXECUTABLE})
endif()

# Lint needs the sources that moc writes, but no object files.
add_custom_target(generated-sources)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/moc)
file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
foreach(source ${tests})
    cmake_path(GET source STEM name)
    add_executable(${name})
    set_target_properties(${name} PROPERTIES AUTOMOC OFF)
    set(moc ${CMAKE_CURRENT_BINARY_DIR}/moc/${name}.moc)
    # moc cannot read raw string literals, which these tests are full of, so it gets a copy without them.
    add_custom_command(OUTPUT ${moc} DEPENDS ${source} VERBATIM
        COMMAND perl -0pe [[s/R"\(.*?\)"/""/gs]] ${source} > ${moc}.cpp
        COMMAND Qt6::moc -i ${moc}.cpp -o ${moc})
    add_custom_target(${name}_moc DEPENDS ${moc})
    add_dependencies(generated-sources ${name}_moc)
    add_dependencies(${name} ${name}_moc mendbench-cli)
    target_sources(${name} PRIVATE ${source})
    target_include_directories(${name} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/moc)
    target_link_libraries(${name} PRIVATE test_support)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${name} REUSE_FROM mendbench-bench)
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()
