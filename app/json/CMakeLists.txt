mendbench_library(json PUBLIC nlohmann_json::nlohmann_json PRIVATE simdjson::simdjson ICU::uc PkgConfig::YAML)
# The parsers' small functions are inlined only if they are compiled together.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(mendbench_json PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
target_compile_options(mendbench_json PRIVATE $<$<CONFIG:Release>:-O3>)
# dtl has a member that cannot compile. It is never used, but compilers check it unless told not to.
set_source_files_properties(diff.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
    "$<IF:$<CXX_COMPILER_ID:GNU>,-Wno-template-body,-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>")
