# Makes the static library mendbench_NAME from the sources in and below the calling folder.
function(mendbench_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;PRECOMPILE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(mendbench_${name} STATIC ${sources})
    target_include_directories(mendbench_${name} PUBLIC ${PROJECT_SOURCE_DIR}/app)
    target_link_libraries(mendbench_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    target_precompile_headers(mendbench_${name} PRIVATE
        <algorithm> <functional> <map> <memory> <optional> <ranges> <span> <string> <unordered_map> <vector>
        ${arg_PRECOMPILE})
endfunction()

# Builds the files that match the patterns under resources/ into a target, as ":/PATH".
function(mendbench_resources target)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/resources/ OUTPUT_VARIABLE patterns)
    file(GLOB files CONFIGURE_DEPENDS ${patterns})
    qt_add_resources(${target} ${target}_files PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${files})
endfunction()

# Each folder links only to folders before it. The first seven are the engine, which has no Qt.
set(folders json readings schema repair runner protocol rules)
if(NOT MENDBENCH_ENGINE_ONLY)
    list(APPEND folders system sandbox providers logs compare store cli ui)
endif()
if(MENDBENCH_PYTHON)
    list(APPEND folders python)
endif()
foreach(folder ${folders})
    add_subdirectory(${folder})
endforeach()
