# Without libFuzzer it is only compiled, which keeps it in step with the engine.
add_library(fuzz_targets OBJECT fuzz.cpp)
target_link_libraries(fuzz_targets PUBLIC mendbench_logs mendbench_providers nlohmann_json::nlohmann_json)

if(MENDBENCH_FUZZ)
    add_executable(mendbench-fuzz)
    target_link_libraries(mendbench-fuzz PRIVATE fuzz_targets)
    target_link_options(mendbench-fuzz PRIVATE -fsanitize=fuzzer)
endif()
