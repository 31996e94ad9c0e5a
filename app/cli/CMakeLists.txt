mendbench_library(cli PUBLIC mendbench_store PRIVATE CLI11::CLI11 PRECOMPILE <QFile> <QString> <thread>)
target_compile_definitions(mendbench_cli PRIVATE MENDBENCH_VERSION="${PROJECT_VERSION}")

add_executable(mendbench-cli main.cpp)
target_link_libraries(mendbench-cli PRIVATE mendbench_cli)
# Compiling a schema for each line of a log is mostly small allocations. Sanitizers bring their own allocator.
if(NOT MENDBENCH_SANITIZE)
    find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
    target_link_libraries(mendbench-cli PRIVATE -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()
install(TARGETS mendbench-cli)
