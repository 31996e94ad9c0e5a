mendbench_library(schema PUBLIC mendbench_json PRIVATE PkgConfig::PCRE2 PkgConfig::URIPARSER PRECOMPILE <filesystem> <mutex>)
set_source_files_properties(evaluator.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
