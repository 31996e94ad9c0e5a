add_executable(mendbench-rules main.cpp matcher.cpp matcher.h)
target_link_libraries(mendbench-rules PRIVATE mendbench_rules mendbench_system Qt6::Qml)
set_target_properties(mendbench-rules PROPERTIES AUTOMOC ON)
# A sanitizer's own bookkeeping would pass any limit on memory.
if(MENDBENCH_SANITIZE)
    target_compile_definitions(mendbench-rules PRIVATE MENDBENCH_SANITIZED)
endif()
mendbench_resources(mendbench-rules rules/*.js)
install(TARGETS mendbench-rules)
